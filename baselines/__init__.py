"""The methods that the suite compares with ours, one file a method. README.md lists them."""

import lazy_loader

# Each name in __init__.pyi loads on first use, so a missing library breaks no other method. It
# loads under the name that the wheel gives this folder, so `baselines.X is eulac.baselines.X`.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub("eulac.baselines", __file__)
