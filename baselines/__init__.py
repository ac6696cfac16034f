"""The compared methods. One of your own needs no entry here: name it ``baselines.file.Class``."""

import lazy_loader

# Each name in __init__.pyi loads on first use, so a broken file breaks no other method.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
