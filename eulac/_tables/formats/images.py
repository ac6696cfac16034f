"""A folder of images, or one image, as a table of paths with the subfolder as the label."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ..file import File
from ..notes import listed
from ..table import Table
from .base import Format

LABEL = "label"
# By the name, so that a broken image is known for one. Those from .heic on are never
# decoded, but must count as lost images.
ENDINGS = {
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".avif", ".gif", ".bmp", ".tif", ".tiff"),
    *(".ppm", ".pgm", ".heic", ".heif", ".jxl", ".dng", ".cr2", ".cr3", ".nef", ".arw", ".dcm"),
}
LITTER = {"thumbs.db", "desktop.ini", "__macosx", "@eadir"}  # of file managers and NAS boxes


def _files(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Links are followed, as a split is often made of them. Cameras start names with "_"."""
    if (real := folder.resolve()) in above:
        return
    for path in sorted(folder.iterdir()):
        if not path.name.startswith(".") and path.name.lower() not in LITTER:
            yield from _files(path, above | {real}) if path.is_dir() else [path]


def _is_image(path: Path) -> bool:
    return path.suffix.lower() in ENDINGS


def _recognises(file: File) -> bool:
    return any(map(_is_image, _files(file.path) if file.path.is_dir() else [file.path]))


def _labels(folder: Path, paths: list[Path]) -> list[str]:
    """The first level of subfolders at which they part: an unpacked archive often adds one."""
    inner = [path.relative_to(folder).parts[:-1] for path in paths]
    levels = [len(set(names)) > 1 for names in zip(*inner, strict=False)]
    level = levels.index(True) if any(levels) else max(0, len(levels) - 1)
    return [parts[level] if parts else "" for parts in inner]


def _read(file: File) -> Iterator[Table]:
    if file.learnt is None:  # listed once, so that every pass sees the same rows
        file.learnt = list(_files(file.path)) if file.path.is_dir() else [file.path]
    paths = list(filter(_is_image, file.learnt))
    if others := [str(path) for path in file.learnt if not _is_image(path)]:
        file.note(f"In {file.name}, files that are no images are left out: {listed(others)}.")
    origin, labels = file.origin, _labels(file.path, paths) if file.path.is_dir() else [""]
    origin.default_label, origin.unit = LABEL, "image"
    origin.folder = Path() if file.name == str(file.path) else file.path  # or a store's copy
    shown = [path.relative_to(origin.folder) for path in paths] if origin.folder.parts else paths
    columns = {file.options.image: shown} | ({LABEL: labels} if file.options.subfolders else {})
    cells = pa.table({name: [*map(_as_text, column)] for name, column in columns.items()})
    yield from Table(cells, np.arange(len(paths)) + 1, {}, origin).blocks()


def _as_text(name: Any) -> str:
    return os.fsencode(name).decode(errors="replace")


FORMAT = Format("images", _recognises, _read)
