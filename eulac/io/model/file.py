"""Saving and loading, with a reader for each version of the format."""

import os
import zipfile
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from . import archive, version1
from .archive import Archive, Damaged
from .estimator import try_out
from .fields import Arrays, Place
from .kinds import ESTIMATOR

FORMAT, FORMAT_VERSION = "eulac model", 2


def save(model: Any, path: str | Path) -> None:
    """Write a fitted ``EULAC``, ``RefinedEULAC`` or ``NewClassFinder``, or a loaded model.

    The file holds training rows' features: share it as you would share the data.
    """
    arrays = Arrays()
    document = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "eulac_version": _package_version(),
        "estimator": ESTIMATOR.write(model, arrays),
    }
    archive.write(path, document, arrays)


def load(path: str | Path) -> Any:
    """Read a model file, which runs no code. ``ValueError`` names what is wrong with a bad one.

    An estimator comes back as it was saved. A model that the command fitted comes back as an
    object whose ``predict``, ``novelty_score`` and ``annotate`` take a raw DataFrame.
    """
    with open(path, "rb") as file:
        try:
            opened = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
            raise ValueError(f"{path} is not a model file of eulac, or is cut short.") from None
        try:
            return _read(Archive(opened, os.fstat(file.fileno()).st_size), path)
        except Damaged as error:
            cause = str(error)
        except RecursionError:
            cause = "its document is nested too deeply"
        except (KeyError, IndexError, TypeError, AttributeError, OverflowError) as error:
            cause = f"an entry is missing or of the wrong kind ({str(error)[:60]})"
    raise ValueError(f"{path} is not a model that eulac can use: {cause}.")


def _read(content: Archive, path: str | Path) -> Any:
    document, place = content.document(), Place(content.array)
    match document:
        case {"format_version": 1}:
            estimator = version1.read_estimator(document, place)
        case {"format": "eulac model", "format_version": 2}:
            estimator = ESTIMATOR.read(document["estimator"], place / "estimator")
        case {"format_version": int(later)} if later > FORMAT_VERSION:
            raise ValueError(f"{path} has model format {later}; upgrade eulac to read it.")
        case _:
            place.refuse("does not state the format")
    try_out(estimator, place / "estimator")
    return estimator


def _package_version() -> str | None:
    try:
        return version("eulac")
    except PackageNotFoundError:  # a source tree that is not installed
        return None
