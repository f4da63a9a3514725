"""Single files that a user asks for."""
