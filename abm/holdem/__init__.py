"""Heads-up hold'em with one betting round (Javarone 2015), or with up to all four."""

import lazy_loader

# The names are listed in __init__.pyi and load on first use, because Mesa and numba are slow to
# import.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
