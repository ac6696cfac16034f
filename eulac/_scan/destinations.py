"""Which files an output may replace: an earlier one of its kind, with no labels typed into it."""

import os
import re
import tempfile
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from .._tables import Source, Table, is_path, read_labels, same_data
from .._tables.address import Address, Location, location
from .._tables.cells import spellings
from .._tables.names import fold

STANDARD_OUTPUT = "-"
PAGE_MARKS = (b'<meta name="generator" content="eulac', b"<footer>Made by eulac")
TO_LABEL_MARKS = {"best_known", "row_key", "audit_key"}
ADDED = {"prediction", "novelty", "group", "flagged", "p_value", "batch", *TO_LABEL_MARKS}


class HasLabelsError(ValueError):
    """Someone has typed into an earlier output."""


def check_paths(
    outputs: Sequence[Location], inputs: Sequence[Any], prints_json: bool = False
) -> None:
    """That each output has a place of its own, where it can be written."""
    if [*map(str, outputs)].count(STANDARD_OUTPUT) + prints_json > 1:
        raise ValueError("only one of --json and the outputs named '-' can use standard output.")
    named = [location(data) for data in inputs if is_path(data)]
    _check_addresses([own for own in outputs if isinstance(own, Address)], named)
    taken = [path for path in named if isinstance(path, Path) and os.path.exists(path)]
    _check_files([own for own in outputs if isinstance(own, Path)], taken)


def _check_addresses(outputs: Sequence[Address], inputs: Sequence[Location]) -> None:
    for at, output in enumerate(outputs):
        if output in [*inputs, *outputs[:at]]:
            raise ValueError(
                f"the output {output} would overwrite another of this command's files."
            )
        for folder in (own for own in inputs if str(output).startswith(f"{own}/")):
            raise ValueError(f"the output {output} would become a part of the input {folder}.")
        output.check_writable()
        if output.is_dir():
            raise ValueError(f"the output {output} is a folder.")


def _check_files(outputs: Sequence[Path], taken: Sequence[Path]) -> None:
    for at, output in enumerate(outputs):
        if output.is_dir():
            raise ValueError(f"the output {output} is a folder.")
        if str(output) == STANDARD_OUTPUT or (output.exists() and not output.is_file()):
            continue
        # Two outputs do not exist yet, so the disk cannot say whether it ignores letter case.
        twin = fold(output.resolve()) in (fold(other.resolve()) for other in outputs[:at])
        if twin or any(same_data(output, other) for other in [*taken, *outputs[:at]]):
            raise ValueError(
                f"the output {output} would overwrite another of this command's files."
            )
        for folder in (path for path in taken if path.resolve() in output.resolve().parents):
            raise ValueError(f"the output {output} would become a part of the input {folder}.")
        check_writable(output)


def check_writable(output: Path) -> None:
    folder = next(parent for parent in output.resolve().parents if parent.exists())
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(output)) from None
    if output.exists() and not os.access(output, os.W_OK):
        raise ValueError(f"the output {output} is read-only.")


@contextmanager
def free_path(stem: str) -> Iterator[Path]:
    """Creating the file claims its name, so that two commands at once get different ones."""
    for number in count(1):
        path = Path(f"{stem}{f'_{number}' if number > 1 else ''}.csv")
        try:
            path.touch(exist_ok=False)
            break
        except FileExistsError:
            continue
    try:
        yield path
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def passed_over(labels: Sequence[Any]) -> list[Path]:
    """The files to label in the current folder that are filled in, and not among ``labels``."""
    found = []
    for path in sorted(Path().glob("to_label*.csv")):
        try:
            check_to_label(path)
        except HasLabelsError:
            found += [] if any(same_data(path, given) for given in labels) else [path]
        except (OSError, ValueError):
            continue
    return found


def check_page(path: Location) -> None:
    if has_content(path):
        with path.open("rb") as file:
            is_html = file.read(200).lstrip().lower().startswith(b"<!doctype html")
            file.seek(0)
            if not (is_html and any(mark in line for line in file for mark in PAGE_MARKS)):
                raise _other_kind(path, "report")


def check_model(path: Location) -> None:
    if has_content(path):
        try:
            with path.open("rb") as file, zipfile.ZipFile(file) as archive:
                archive.getinfo("model.json")
        except (zipfile.BadZipFile, KeyError):
            raise _other_kind(path, "model") from None


def check_to_label(path: Location) -> None:
    """Such a file ends with our hints and an empty label."""
    if not has_content(path):
        return
    with _earlier(path, "file to label") as blocks:
        for block in blocks:
            added, later = _layout(block)
            if "novelty" in added or not (TO_LABEL_MARKS & {*added} and later):
                raise _other_kind(path, "file to label")
            _check_untyped(path, block, later)


def check_rows(path: Location, batches: Sequence[Source], label: str | None = None) -> None:
    """Such a file has the columns of a batch, and then our answers.

    Labels in it were typed if they stand in a later column, or did not come with the batch.
    Without ``label``, any column that the batch leaves empty may be the one for labels.
    """
    if not has_content(path):
        return
    head, given = next(iter(batches[0].blocks())), list[np.ndarray]()
    with _earlier(path, "output of rows") as blocks:
        for block in blocks:
            added, later = _layout(block)
            if not {"prediction", "novelty"} <= {*added}:
                raise _other_kind(path, "output of rows")
            if label is None:
                shared = filter(block.has, head.columns[:1000])
                later += [name for name in shared if not _is_filled(head, name)]
            elif block.has(label) and label not in added.values():
                given.append(read_labels(block, label, check=False))
            _check_untyped(path, block, later)
    labels = np.concatenate(given or [np.empty(0, object)])
    if label and (labels != "").any() and not _came_with(labels, batches, label):
        raise _typed(path, label)


def _came_with(labels: np.ndarray, batches: Sequence[Source], column: str) -> bool:
    """Whether these are the batches' labels, or such batches bring labels of their own."""
    own = np.concatenate(
        [
            read_labels(block, column, check=False) if block.has(column) else [""] * len(block)
            for batch in batches
            for block in batch.blocks()
        ]
    )
    both = min(len(own), len(labels))
    differs = (labels[:both] != own[:both]) & (labels[:both] != "")
    if not (differs.any() or (labels[both:] != "").any()):
        return True
    # A classifier's guesses fill most rows. Those for another batch differ as if by chance.
    if min(np.mean(own != ""), np.mean(labels != "")) < 0.5:
        return False
    by_chance = np.mean(np.random.default_rng(0).permutation(own[:both]) != labels[:both])
    return len(own) != len(labels) or bool(differs.mean() > by_chance / 2)


def has_content(path: Location) -> bool:
    """A pipe, a device or an empty file has nothing to lose."""
    if isinstance(path, Address):
        return path.has_content()
    return str(path) != STANDARD_OUTPUT and path.is_file() and path.stat().st_size > 0


@contextmanager
def _earlier(path: Location, kind: str) -> Iterator[Iterator[Table]]:
    def blocks() -> Iterator[Table]:
        try:
            yield from Source(path, ["novelty", "best_known"]).blocks()
        except ValueError:
            raise _other_kind(path, kind) from None

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield blocks()


def _layout(block: Table) -> tuple[dict[str, str], list[str]]:
    """The columns that we added, by their plain names, and those that follow them."""
    plain = [re.sub("^(eulac_)+", "", name) for name in block.columns]
    firsts = [at for at, name in enumerate(plain) if name in ("novelty", *TO_LABEL_MARKS)]
    start = end = max(firsts, default=len(plain))
    while start > 0 and plain[start - 1] in ADDED:
        start -= 1
    while end < len(plain) and plain[end] in ADDED:
        end += 1
    return dict(zip(plain[start:end], block.columns[start:end], strict=True)), block.columns[end:]


def _is_filled(block: Table, name: str) -> bool:
    try:
        return any(spellings(block, name)[1])
    except ValueError:  # lists, or several columns of one name
        return True


def _check_untyped(path: Location, block: Table, columns: Sequence[str]) -> None:
    for name in columns:
        if _is_filled(block, name):
            raise _typed(path, name)


def _typed(path: Location, column: str) -> ValueError:
    return HasLabelsError(
        f"{path} has labels or notes in the column {column!r}, so it is not replaced. Pass it "
        "with --labels to use them, and give the output another name."
    )


def _other_kind(path: Location, kind: str) -> ValueError:
    return ValueError(
        f"{path} exists and is no earlier {kind}, so it is not replaced. Is the output's name "
        "missing? Give another, or delete that file."
    )
