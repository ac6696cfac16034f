"""The methods that the suite compares with ours, one file a method."""

import lazy_loader

# Each name in __init__.pyi loads on first use, so a missing library breaks no other method.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
