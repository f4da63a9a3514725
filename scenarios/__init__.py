"""Experiments: scenarios, sweeps, duels, leagues, statistics and the report."""

import lazy_loader

# The names are listed in __init__.pyi and load on first use, because Mesa and numba are slow to
# import.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
# It needs an extra, and `import *` must work without that.
__all__ = [name for name in __all__ if name != "PokerEnv"]
