"""The exact theory of World's Simplest Poker. docs/theory.md derives every formula used here."""
