"""The formats. Each module has a ``FORMAT``; the first here that recognises a file reads it."""

from . import arff, delimited, folder, h5ad, images, jsonl, lake, libsvm, npy, npz, parquet, xlsx
from .base import Format

FORMATS: dict[str, Format] = {
    module.FORMAT.name: module.FORMAT
    for module in (
        *(lake, parquet, images, folder),
        *(npy, npz, xlsx, h5ad, jsonl, arff, libsvm, delimited),
    )
}
