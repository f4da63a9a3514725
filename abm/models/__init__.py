"""The Mesa models, a folder each, and what they share."""
