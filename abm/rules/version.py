"""Raise this whenever a seed would give another result: an edit to a rule, a built-in agent, the
deal or the random stream. Stored sweeps record it, so that two versions are never mixed."""

RULES_VERSION = 1
