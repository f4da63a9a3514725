"""Reads hand histories into rows, and measures how people play, win and tilt."""

import lazy_loader

# The names are listed in __init__.pyi and load on first use, because pandas and numba are slow to
# import.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
