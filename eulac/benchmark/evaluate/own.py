"""A user's own metric, as the config states it."""

import math
import pkgutil
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

from .registry import Metric


class OwnMetric(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    function: str = Field(pattern=r"^\w+(\.\w+)+$", description="A function's import path.")
    title: str | None = Field(None, description="Its name in tables and figures.")
    per_cent: bool = Field(False, description="It lies in [0, 1], and is shown in per cent.")
    larger_is_better: bool | None = Field(True, description="With null, nothing is ranked.")

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, value: Any) -> Any:
        return {"function": value} if isinstance(value, str) else value

    def described(self, name: str) -> Metric:
        """Without its function, which a stored run must not import to be redrawn."""
        direction = {True: 1, False: -1, None: 0}[self.larger_is_better]
        limits = (0, 1) if self.per_cent else (-math.inf, math.inf)
        return Metric(name, self.title or name, None, direction, self.per_cent, limits)

    def load(self) -> Any:
        # The colon form reports a module's own failed import; the dotted form would hide it.
        return pkgutil.resolve_name(":".join(self.function.rsplit(".", 1)))
