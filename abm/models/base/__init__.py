"""The base model: players, and the call that plays them. A format adds only who meets whom."""
