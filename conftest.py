"""The marker ``extra``, for tests and docstring examples that need an optional library."""

from importlib.util import find_spec
from pathlib import Path

import pytest

DEEP = Path(__file__).parent / "eulac" / "deep"

NEEDS = {DEEP: "torch", DEEP.parent / "_review" / "server.py": "uvicorn"}

collect_ignore = [str(path) for path, module in NEEDS.items() if not find_spec(module)]


def pytest_itemcollected(item):
    if item.path.is_relative_to(DEEP):
        item.add_marker(pytest.mark.extra("torch"))
    for marker in list(item.iter_markers("extra")):
        if missing := [module for module in marker.args if not find_spec(module)]:
            item.add_marker(pytest.mark.skip(reason=f"{missing[0]} is not installed"))
