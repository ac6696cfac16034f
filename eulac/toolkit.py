"""Building blocks for writing a method; the baselines are made of these."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub("eulac", __file__)
