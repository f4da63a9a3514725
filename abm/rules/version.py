"""The version of the rules, which stored sweeps record so that two versions are never mixed.

Raise it whenever a seed would give another result, as after an edit to a rule, a built-in agent,
the deal or the random stream.
"""

RULES_VERSION = 1
