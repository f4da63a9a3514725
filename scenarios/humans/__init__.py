"""Fields of `human` players: fitted to hand histories, and measured in play."""
