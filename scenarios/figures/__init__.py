"""Functions that return matplotlib figures, for the report and the dashboard alike."""

import lazy_loader

# The names are listed in __init__.pyi and load on first use: matplotlib is slow to import.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
