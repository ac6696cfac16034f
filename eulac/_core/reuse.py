"""A hook through which a caller can compute costly steps once for several estimators."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

cache: ContextVar[Callable[..., Any] | None] = ContextVar("cache", default=None)


def shared(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Mark a pure function whose result other methods in the same trial may reuse.

    Outside the suite this changes nothing.

    Parameters
    ----------
    function : callable
        Its result depends on its arguments alone, and both can be pickled.

    Returns
    -------
    callable
        The function. In the suite, each method that calls it is charged its time.
    """

    @wraps(function)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        lookup = cache.get()
        return function(*args, **kwargs) if lookup is None else lookup(function, args, kwargs)

    return call
