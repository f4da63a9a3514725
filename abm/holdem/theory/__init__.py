"""Exact answers about hold'em."""
