"""Learning with augmented classes: name a row's known class, or say that it is new."""

import lazy_loader

# The public names are listed in __init__.pyi. Loading them on first use keeps the command quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
