"""A tournament at tables of 2 to 9."""
