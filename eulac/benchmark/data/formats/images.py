"""Images in a folder for each class, on disk or in a zip, as their embeddings."""

import tempfile
import zipfile
from pathlib import Path, PurePosixPath

import numpy as np

from ...._features.image_embedder import ImageEmbedder, named_faults
from ...._features.images import faults, image_paths
from ...._tables import ReadOptions, read_labels, read_table
from ...._tables.notes import note
from ...._tables.source import naming
from ..dataset import Dataset
from ..entry import DataFile, DatasetEntry


def _folder(file: DataFile, scratch: Path) -> Path:
    """``member`` names a folder of the zip, at any depth; the shallowest one is taken."""
    if file.location.is_dir():
        return file.location / (file.member or "")
    with naming(str(file.location)), zipfile.ZipFile(file.location) as archive:
        paths = {name: PurePosixPath(name).parents for name in archive.namelist()}
        folders = {folder for parents in paths.values() for folder in parents}
        wanted = [own for own in folders if not file.member or own.match(file.member)]
        if not (
            wanted := [own for own in wanted if not own.is_absolute() and ".." not in own.parts]
        ):
            raise ValueError(f"{file.location} has no folder {file.member!r}.")
        top = min(wanted, key=lambda own: (len(own.parts), own))
        archive.extractall(scratch, [name for name in paths if top in paths[name]])
    return scratch / top


def _rows(file: DataFile, embedder: ImageEmbedder) -> tuple[np.ndarray, np.ndarray]:
    with tempfile.TemporaryDirectory() as scratch:
        table = read_table(_folder(file, Path(scratch)), options=ReadOptions(format="images"))
        labels, paths = read_labels(table, "label", check=False), image_paths(table, "image")
        if broken := faults(paths):
            note(
                f"Images that cannot be read are left out: {named_faults(table, 'image', broken)}."
            )
        if not (kept := [at for at in np.flatnonzero(labels != "") if at not in broken]):
            raise ValueError(f"{file.location} has no image in a class's subfolder.")
        return embedder.embed([paths[at] for at in kept]), labels[kept].astype(str)


def read(entry: DatasetEntry) -> Dataset:
    embedder = ImageEmbedder.named(entry.embedder)
    rows, labels = zip(*(_rows(file, embedder) for file in entry.files), strict=True)
    parts = np.repeat([file.part_name for file in entry.files], list(map(len, labels)))
    return Dataset.labelled(np.vstack(rows), np.concatenate(labels), parts, scale=False)
