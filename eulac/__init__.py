"""Learning with augmented classes: name a row's known class, or say that it is new."""

import lazy_loader

# The public names are listed in __init__.pyi. Loading them on first use keeps the command quick.
_load, _, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in __all__ if name != "deep"]  # `import *` must not need PyTorch


def __getattr__(name: str) -> object:
    if name == "__version__":
        from importlib.metadata import version

        return version(__name__)
    return _load(name)


def __dir__() -> list[str]:
    return __all__.copy()
