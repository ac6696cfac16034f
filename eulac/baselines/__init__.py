"""The methods that the suite compares with ours, from the clone's folder ``baselines``.

The wheel has that folder in this one's place.
"""

from pathlib import Path

import lazy_loader

_FOLDER = Path(__file__).parents[2] / "baselines"

__path__ = [str(_FOLDER)]
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, str(_FOLDER / "__init__.py"))
