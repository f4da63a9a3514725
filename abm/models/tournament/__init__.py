"""The knockout: its bracket on arrays, its Mesa model and its exact odds."""
