"""Your methods: name one ``baselines.file.Class``. ``baselines.X`` is ``eulac.baselines.X``."""

from typing import Any

import eulac.baselines

__all__ = dir(eulac.baselines)


def __getattr__(name: str) -> Any:
    return getattr(eulac.baselines, name)


def __dir__() -> list[str]:
    return __all__
