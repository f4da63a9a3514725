"""Makes a player better: training and the coach."""
