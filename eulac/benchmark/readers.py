"""From a data set's files to one array of rows and one of class numbers."""

import io
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse, special
from scipy.io import loadmat

from ..io import cells
from ..io.compression import read_bytes
from ..io.delimited import find_column, read_delimited
from ..io.libsvm import read_libsvm, widened
from .layout import DOWNLOADS, save_arrays

Files = list[tuple[str, bytes]]  # each file's name and decompressed content
Data = tuple[np.ndarray, np.ndarray]

IDX_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
ROWS_PER_GAUSSIAN = 100_000


def _delimited(files: Files, entry: dict) -> Data:
    label, declared = entry["label_column"], entry["ignore_columns"] + entry["categorical_columns"]
    names = [column for column in [label, *declared] if isinstance(column, str)]
    frames = {
        name: read_delimited(text, name, names, entry.get("delimiter")) for name, text in files
    }
    source, first = next(iter(frames.items()))
    label = find_column(first, label, source)
    ignored, categorical = (
        {find_column(first, column, source) for column in entry[key]}
        for key in ("ignore_columns", "categorical_columns")
    )
    for name, frame in frames.items():
        if frame.shape[1] != first.shape[1]:
            raise ValueError(f"{name} has {frame.shape[1]} columns, {source} has {first.shape[1]}.")

    def parts(column: str | int) -> list[tuple[str, pd.Series]]:
        return [(name, frame[find_column(frame, column, name)]) for name, frame in frames.items()]

    def complete(values: np.ndarray, missing: np.ndarray, name: str, part: pd.Series) -> np.ndarray:
        if missing.any():
            raise ValueError(
                f"{name}, line {part.index[missing][0]}: column {part.name!r} is empty."
            )
        return values

    features = []
    for column in first.columns:
        if column in (label, "") or column in ignored:
            continue
        if column in categorical or not cells.looks_numeric(first[column]):
            values = np.concatenate([cells.categories(part) for _, part in parts(column)])
            if len(set(values)) > max(50, len(values) // 2):
                raise ValueError(f"{source}: column {column!r} is free text; use ignore_columns.")
            features.append(pd.get_dummies(values).to_numpy(float))
            continue
        if not names and not cells.looks_numeric(first[column][:1]):
            raise ValueError(f"{source} seems to have a header; give label_column by its name.")
        read = [
            (cells.numbers(part, name, entry.get("decimal")), name, part)
            for name, part in parts(column)
        ]
        features.append(np.concatenate([complete(v, np.isnan(v), *where) for v, *where in read]))
    if not features:
        raise ValueError(f"{source} has no column of features.")
    read = [(cells.labels(part), name, part) for name, part in parts(label)]
    y = np.concatenate([complete(values, values == "", *where) for values, *where in read])
    return np.column_stack(features), y.astype(str)


def _libsvm(files: Files, entry: dict) -> Data:
    rows, labels = zip(*(read_libsvm(content, name) for name, content in files), strict=True)
    X = sparse.vstack([widened(part, max(p.shape[1] for p in rows)) for part in rows]).toarray()
    return X if X[:, 0].any() else X[:, 1:], np.concatenate(labels)


def _idx_array(name: str, content: bytes) -> np.ndarray:
    if len(content) < 8 or content[:2] != b"\0\0" or content[2] not in IDX_TYPES:
        raise ValueError(f"{name} is not in IDX format.")
    shape = np.frombuffer(content, ">u4", count=content[3], offset=4)
    values = np.frombuffer(content, IDX_TYPES[content[2]], offset=4 + 4 * len(shape))
    if values.size != shape.prod():
        raise ValueError(f"{name} holds {values.size} values, but declares {shape.prod()}.")
    return values.reshape(shape[0], -1)


def _idx(files: Files, entry: dict) -> Data:
    arrays = [_idx_array(*file) for file in files]
    images, labels = arrays[::2], arrays[1::2]
    if [(len(part), 1) for part in images] != [part.shape for part in labels]:
        raise ValueError("IDX files must come in pairs: images, then as many labels.")
    return np.vstack(images), np.vstack(labels).ravel()


def _cifar(files: Files, entry: dict) -> Data:
    """The binary version: a tar of batches whose records are a label and 3 × 32 × 32 bytes."""
    batches = []
    for _, content in files:
        with tarfile.open(fileobj=io.BytesIO(content)) as archive:
            for name in sorted(archive.getnames()):
                if name.endswith(".bin") and (batch := archive.extractfile(name)):
                    batches.append(np.frombuffer(batch.read(), np.uint8).reshape(-1, 3073))
    records = np.vstack(batches)
    return records[:, 1:], records[:, 0]


def _svhn(files: Files, entry: dict) -> Data:
    """The cropped digits: MATLAB files with X as height × width × channel × image."""
    parts = [loadmat(io.BytesIO(content)) for _, content in files]
    X = np.vstack([part["X"].transpose(3, 2, 0, 1).reshape(len(part["y"]), -1) for part in parts])
    return X, np.concatenate([part["y"].ravel() % 10 for part in parts])  # the digit 0 is label 10


def _gaussians(means: np.ndarray) -> dict[str, np.ndarray]:
    y = np.repeat(np.arange(len(means)), ROWS_PER_GAUSSIAN)
    X = means[y] + np.random.default_rng(0).standard_normal((len(y), means.shape[1]))
    return {"X": X, "y": y, "posterior": special.softmax(X @ means.T - (means**2).sum(1) / 2, 1)}


READERS = {"delimited": _delimited, "libsvm": _libsvm, "idx": _idx, "cifar": _cifar, "svhn": _svhn}


def read_dataset(entry: dict) -> dict[str, np.ndarray]:
    if entry["format"] == "gaussians":
        return _gaussians(np.array(entry["means"], dtype=float))
    paths = [Path(file.get("path") or DOWNLOADS / file["name"]) for file in entry["files"]]
    files = [
        (str(path), read_bytes(path, file.get("member")))
        for path, file in zip(paths, entry["files"], strict=True)
    ]
    X, labels = READERS[entry["format"]](files, entry)
    classes, y = np.unique(labels, return_inverse=True)
    return {"X": X, "y": y, "classes": classes}


def prepare(entry: dict, output: str) -> None:
    save_arrays(output, read_dataset(entry))
