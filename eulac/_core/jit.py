"""Compiling with numba."""

from collections.abc import Callable
from typing import Any

import numba


def njit(**options: Any) -> Callable[[Callable], Any]:
    """``numba.njit``, with a cache on disk where there is a folder to write it to.

    Parameters
    ----------
    **options
        Those of ``numba.njit``, except ``cache``.

    Returns
    -------
    callable
        The decorator.
    """

    def compiled(function: Callable) -> Any:
        # The cache goes by file and name, and imports the module that wrote it. A file in a
        # clone's `baselines` has two module names, of which only one is found from elsewhere.
        if not function.__module__.startswith("eulac."):
            function.__qualname__ = f"{function.__module__}.{function.__qualname__}"
        try:
            return numba.njit(cache=True, **options)(function)
        except RuntimeError:  # "no locator available"
            return numba.njit(**options)(function)

    return compiled
