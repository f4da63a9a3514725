"""Errors, and values as people type them."""
