"""Plays as machine code: the loops, the strategies that they call, and the way back to Python."""
