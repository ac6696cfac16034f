"""The model file: a zip of one JSON document and NumPy arrays, so that loading runs no code."""

import json
import zipfile
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from .._kernels.expansion import Expansion
from .._refined import RefinedEULAC
from .._refined.views import View
from .._unbiased.estimator import EULAC
from ..io.atomic import replacing
from .features import Features

FORMAT, FORMAT_VERSION = "eulac model", 1
METHODS: dict[str, Any] = {"refined": RefinedEULAC, "eulac": EULAC}
# These names, and the fields of PARTS and Features, are the format. Renaming needs a migration.
STATE = {"refined": ["_functions", "_support", "_lift"], "eulac": ["_function"]}
COMMON_STATE = ["classes_", "n_features_in_", "theta_", "class_shares_", "_novelty_bound"]
PARTS = {"Expansion": Expansion, "View": View}


@dataclass
class Model:
    method: str
    estimator: Any  # its classes are the positions in `classes`, and -1
    features: Features
    classes: list[str]
    augmented_label: str

    def label_names(self, augmented_label: str | None = None) -> np.ndarray:
        """The name of each of the estimator's answers, -1 included."""
        return np.array([*self.classes, augmented_label or self.augmented_label], dtype=object)


def _encode(value: Any, arrays: dict[str, np.ndarray]) -> Any:
    if isinstance(value, np.ndarray):
        arrays[name := f"array{len(arrays)}"] = value
        return {"array": name}
    if sparse.issparse(value):
        return {
            "csr": _encode([value.data, value.indices, value.indptr], arrays),
            "shape": value.shape,
        }
    if type(value).__name__ in PARTS:
        content = {part.name: _encode(getattr(value, part.name), arrays) for part in fields(value)}
        return {"part": type(value).__name__, "fields": content}
    return [_encode(item, arrays) for item in value] if isinstance(value, list | tuple) else value


def _decode(value: Any, arrays: Any) -> Any:
    match value:
        case {"array": name}:
            return arrays[name]
        case {"csr": parts, "shape": shape}:
            matrix = sparse.csr_matrix(tuple(_decode(parts, arrays)), shape=tuple(shape))
            matrix.check_format()
            return matrix
        case {"part": kind, "fields": content}:
            return PARTS[kind](**{name: _decode(item, arrays) for name, item in content.items()})
        case list():
            return [_decode(item, arrays) for item in value]
    return value


def save(model: Model, path: Path) -> None:
    arrays: dict[str, Any] = {}
    names, state = COMMON_STATE + STATE[model.method], vars(model.estimator)
    if "_decision" in state:
        state = state | {f"_{name}": part for name, part in vars(state["_decision"]).items()}
    document = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "method": model.method,
        "classes": model.classes,
        "augmented_label": model.augmented_label,
        "features": asdict(model.features),
        "state": {name: _encode(state[name], arrays) for name in names},
    }
    with replacing(path) as scratch:
        with scratch.open("wb") as file:
            np.savez_compressed(file, **arrays)
        with zipfile.ZipFile(scratch, "a") as archive:
            archive.writestr(zipfile.ZipInfo("model.json"), json.dumps(document, indent=1))


def load(path: Path) -> Model:
    try:
        with zipfile.ZipFile(path) as archive:
            document = json.loads(archive.read("model.json"))
        version = document["format_version"]
        if version == FORMAT_VERSION:
            estimator = METHODS[document["method"]]()
            with np.load(path, allow_pickle=False) as arrays:
                names = COMMON_STATE + STATE[document["method"]]
                estimator.__setstate__({n: _decode(document["state"][n], arrays) for n in names})
            features, label = Features(**document["features"]), document["augmented_label"]
            return Model(document["method"], estimator, features, document["classes"], label)
    except (zipfile.BadZipFile, KeyError, TypeError, ValueError):
        raise ValueError(f"{path} is not a model written by `eulac fit`, or is damaged.") from None
    raise ValueError(f"{path} has model format {version}; upgrade eulac to read it.")
