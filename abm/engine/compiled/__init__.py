"""Plays as machine code: the loops, the deciders that they call, their blocks and the log."""
