"""From the configuration to jobs: who runs where, and what each result depends on."""

from typing import Any

from .members import Members
from .planner import Planner

__all__ = ["Members", "Planner"]


def __getattr__(name: str) -> Any:
    if name != "Plan":  # which the copied rules of a version 0.1 suite import from here
        raise AttributeError(name)
    from ..._compat.suite.plan import Plan

    return Plan
