"""Sets agents against each other outside a sweep: duels, leagues and checks."""
