"""Checks what users' code answers, and stops it when it must."""
