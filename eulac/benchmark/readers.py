"""What suites written by release 0.1's ``eulac init`` call to prepare a data set."""

from typing import Any

import numpy as np
from scipy import sparse

from .data.entry import DatasetEntry
from .data.prepare import prepare as prepare_entry
from .paths import save_arrays


def read_dataset(entry: dict[str, Any]) -> dict[str, np.ndarray]:
    keys = {key: value for key, value in entry.items() if key in DatasetEntry.model_fields}
    # By now the files are in the cache, and their addresses may have been left out.
    keys["files"] = [
        f if f.get("path") else f | {"urls": ["cached"]} for f in keys.get("files", [])
    ]
    data = prepare_entry(DatasetEntry.model_validate(keys))
    arrays = {"X": data.X.toarray() if sparse.issparse(data.X) else data.X, "y": data.y}
    if data.posterior is not None:
        return arrays | {"posterior": data.posterior}
    return arrays | {"classes": data.classes}


def prepare(entry: dict[str, Any], output: str) -> None:
    save_arrays(output, read_dataset(entry))
