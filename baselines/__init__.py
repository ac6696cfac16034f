"""Your methods: name one ``baselines.file.Class``. ``baselines.X`` is ``eulac.baselines.X``."""

from typing import Any

import eulac.baselines


def __getattr__(name: str) -> Any:
    return getattr(eulac.baselines, name)
