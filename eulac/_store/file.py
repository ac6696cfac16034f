"""Saving and loading, with a reader for each version of the format."""

import os
import zipfile
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from pydantic_core import ValidationError

from .._tables.address import Location, location
from . import archive, version1
from .archive import Archive, Arrays, Damaged
from .estimator import try_out
from .fields import Maybe, Reading, Record, explained
from .kinds import ESTIMATOR, TABLE
from .model import Model, Reference

FORMAT, FORMAT_VERSION = "eulac model", 3
DOCUMENT = Record(dict, estimator=ESTIMATOR, table=Maybe(TABLE))


def save(model: Any, path: str | Location) -> None:
    """Write a fitted ``EULAC``, ``RefinedEULAC`` or ``NewClassFinder``, or a loaded model.

    The file holds training rows' features: share it as you would share the data.

    Parameters
    ----------
    model : estimator
        Fitted.
    path : str or path
        The file, which is replaced if it exists.
    """
    arrays, is_table = Arrays(), isinstance(model, Model)
    document = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "eulac_version": _package_version(),
        "estimator": ESTIMATOR.write(model.estimator if is_table else model, arrays),
        "table": TABLE.write(model, arrays) if is_table else None,
    }
    archive.write(path, document, arrays)


def load(path: str | Location) -> Any:
    """Read a model file, which runs no code.

    Parameters
    ----------
    path : str or path
        A file of ``save``, ``eulac fit`` or ``eulac scan --model``, from any release.

    Returns
    -------
    estimator or model
        An estimator comes back as it was saved. A scan's model comes back as an object whose
        ``predict``, ``novelty_score`` and ``annotate`` take a raw DataFrame.

    Raises
    ------
    ValueError
        With what is wrong with a bad file.
    """
    with (path := location(path)).open("rb") as file:
        try:
            opened = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
            raise ValueError(f"{path} is not a model file of eulac, or is cut short.") from None
        try:
            return _read(Archive(opened, os.fstat(file.fileno()).st_size), path)
        except ValidationError as error:
            cause = explained(error)
        except Damaged as error:
            cause = str(error)
        except RecursionError:
            cause = "its document is nested too deeply"
        except (KeyError, IndexError, TypeError, AttributeError, OverflowError) as error:
            cause = f"an entry is missing or of the wrong kind ({str(error)[:60]})"
    raise ValueError(f"{path} is not a model that eulac can use: {cause}.")


def _read(content: Archive, path: str | Location) -> Any:
    document, reading = content.document(), Reading(content)
    match document:
        case {"format_version": 1}:
            estimator = version1.read_estimator(document, reading)
            table = version1.read_table(document, reading)
        case {"format": "eulac model", "format_version": 2 | 3, "table": _}:  # 3 only adds keys
            estimator, table = DOCUMENT.read(document, reading).values()
        case {"format_version": int(later)} if later > FORMAT_VERSION:
            raise ValueError(f"{path} has model format {later}; upgrade eulac to read it.")
        case _:
            raise Damaged("its document does not state the format")
    model = Model(estimator, **table) if table else None
    if model:
        _check_agreement(model)
    try_out(estimator)
    return model or estimator


def _check_agreement(model: Model) -> None:
    names, width = model.classes_.tolist(), model.estimator.n_features_in_
    if not all(isinstance(name, str) for name in names) or len(set(names)) < len(names):
        raise Damaged("its classes are not distinct names")
    if len(names) != len(model.estimator.classes_):
        raise Damaged(
            f"it has {len(names) - 1} names for {len(model.estimator.classes_) - 1} known classes"
        )
    if model.encoder.n_features_out_ != width:
        raise Damaged(f"its encoder makes {model.encoder.n_features_out_} features, not {width}")
    if (fitted := model.reference) and not (
        0 <= fitted.new_rows <= fitted.rows < 2**53
        and 0 < len(fitted.sample) <= min(fitted.rows, Reference.MOST_ROWS)
        and fitted.sample.shape[1] == min(width, Reference.MOST_COLUMNS)
    ):
        raise Damaged("its reference does not fit the model")


def _package_version() -> str | None:
    try:
        return version("eulac")
    except PackageNotFoundError:  # a source tree that is not installed
        return None
