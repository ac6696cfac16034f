"""From the configuration to jobs: who runs where, and what each result depends on."""

from .members import Members
from .planner import Planner

__all__ = ["Members", "Planner"]
