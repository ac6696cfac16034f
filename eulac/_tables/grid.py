"""From rows of text to blocks of a table, without what stands around and between the rows."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .cells import TEXT
from .file import File
from .layout import Layout
from .limits import BLOCK_BYTES, block_rows, check_width
from .margins import is_footnote, without_total, without_units
from .names import position
from .table import Table


class Batch(NamedTuple):
    lines: np.ndarray  # on which each row starts
    rows: pa.Array  # of lists of text

    @classmethod
    def of(cls, lines: Sequence[int], rows: Sequence[list[str]]) -> Self:
        return cls(np.array(lines, int), pa.array(rows, pa.list_(TEXT)))

    def starting(self, row: int) -> "Batch":
        return Batch(self.lines[row:], self.rows[row:])


def _is_blank(cells: pa.Array) -> np.ndarray:
    return pc.binary_length(pc.utf8_trim_whitespace(cells)).to_numpy() == 0


def _from_top(batches: Iterator[Batch], skipped: int) -> Batch | None:
    """The rest of the batch in which the table starts."""
    for batch in batches:
        owners = pc.list_parent_indices(batch.rows).to_numpy()
        filled = np.unique(owners[~_is_blank(batch.rows.flatten())])
        if skipped < len(filled):
            return batch.starting(filled[skipped])
        skipped -= len(filled)
    return None


def _names(header: list[str] | None, width: int, file: File) -> list[str]:
    if header:
        return [name.strip() for name in header]
    if len(file.expect) == width > 1 and any(position(n, width) is None for n in file.expect):
        file.note(f"{file.name} has no header; its columns are taken to be the model's, in order.")
        return file.expect
    file.origin.numbered = True
    return [str(at) for at in range(width)]


def note_empty_rows(count: int, first: int, file: File) -> None:
    file.note(
        f"{file.name} has {count:,} empty row(s), the first on {file.origin.unit} {first}. They "
        "are left out, so later rows move up."
    )


class _Tidier:
    """Gives rows the table's width, and drops empty ones, repeated headers and footnotes."""

    def __init__(self, first: list[str], header: list[str] | None, file: File):
        self.width, self.header, self.file = len(first), header, file
        self.needed = max(at for at, cell in enumerate(first, 1) if cell.strip())
        self.repeated = header[self.needed - 1 - self.width] if header and self.width > 1 else None
        self.empty, self.first_empty, self.trailing = 0, 0, 0
        self.footnote: tuple[int, list[str]] | None = None
        self.set_off = False  # by a blank line

    def __call__(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        for batch in (batch for batch in batches if len(batch.lines)):
            if self._is_tidy(batch.rows):
                self._meet_data()
                yield batch
                continue
            if _is_blank(batch.rows.flatten()).all():
                widths = pc.list_value_length(batch.rows).to_numpy()
                self._meet_empty(batch.lines[(widths > 1) | (self.width == 1)].tolist())
                continue
            pairs = zip(batch.lines.tolist(), batch.rows.to_pylist(), strict=True)
            if kept := {line: tidy for line, row in pairs if (tidy := self._row(line, row))}:
                yield Batch.of(list(kept), list(kept.values()))
        if self.empty > self.trailing:
            note_empty_rows(self.empty - self.trailing, self.first_empty, self.file)
        if self.footnote:
            self.file.note(
                f"{self.file.name}, line {self.footnote[0]}: the text below the table is left out."
            )

    def _is_tidy(self, rows: pa.Array) -> bool:
        if (pc.list_value_length(rows).to_numpy() != self.width).any():
            return False
        first, last = (pc.list_element(rows, at) for at in (0, self.needed - 1))
        if self.repeated is not None and pc.equal(last, self.repeated).true_count:
            return False
        return not (_is_blank(first) & _is_blank(last)).any()

    def _row(self, line: int, row: list[str]) -> list[str] | None:
        if not any(map(str.strip, row)):
            self._meet_empty([line] if len(row) > 1 or self.width == 1 else [])
            return None
        if self.repeated in row and [row[0].lstrip("\ufeff"), *row[1:]] == self.header:
            return None
        if len(row) < self.needed and is_footnote(row, self.set_off):
            self.footnote = self.footnote or (line, row)
            return None
        self._meet_data()
        if len(row) < self.needed or any(map(str.strip, row[self.width :])):
            raise self._misfit(line, row)
        return row if len(row) == self.width else (row + [""] * self.width)[: self.width]

    def _meet_empty(self, lines: list[int]) -> None:
        """``lines`` are those of rows of empty cells, as opposed to blank lines."""
        self.first_empty = self.first_empty or next(iter(lines), 0)
        self.empty, self.trailing = self.empty + len(lines), self.trailing + len(lines)
        self.set_off = True

    def _meet_data(self) -> None:
        """So what seemed to end the table did not."""
        self.trailing, self.set_off = 0, False
        if self.footnote:
            raise self._misfit(*self.footnote)

    def _misfit(self, line: int, row: list[str]) -> ValueError:
        cause = f" It starts with {row[0][:30]!r}."
        if len(row) > self.width:
            cause = " Put cells that hold the separator in quotes."
        return ValueError(
            f"{self.file.name}, line {line}: {len(row)} fields, expected {self.width}.{cause}"
        )


def _columns(batches: list[Batch], width: int) -> tuple[np.ndarray, list[pa.Array]]:
    count = len(lines := np.concatenate([batch.lines for batch in batches]))
    order = np.arange(count * width, dtype=np.int32).reshape(count, width).T.ravel()
    cells = pa.concat_arrays([batch.rows.flatten() for batch in batches]).take(order)
    return lines, [cells.slice(at * count, count) for at in range(width)]


def _blocks(
    batches: Iterator[Batch], width: int
) -> Iterator[tuple[np.ndarray, list[pa.Array], bool]]:
    """Each block's lines and columns, and whether it is the last."""
    held, rows, size = list[Batch](), 0, 0
    for batch in batches:
        if rows >= block_rows(width) or size >= BLOCK_BYTES:
            block, held, rows, size = _columns(held, width), [], 0, 0
            yield *block, False
        held.append(batch)
        rows, size = rows + len(batch.lines), size + batch.rows.nbytes
    if held:
        yield *_columns(held, width), True


def tables(batches: Iterator[Batch], layout: Layout, file: File) -> Iterator[Table]:
    if (top := _from_top(batches, layout.skipped)) is None:
        return
    if layout.skipped and not layout.matched:
        file.note(
            f"The table in {file.name} starts on line {top.lines[0]}; what is above is left out."
        )
    check_width(width := len(top.rows[0]) + layout.row_names, file.name)
    header = top.rows[0].as_py() if layout.header else None
    first = [""] * layout.row_names + top.rows[0].as_py()
    tidy = _Tidier(first, header, file)(chain([top.starting(int(layout.header))], batches))
    for number, (lines, columns, last) in enumerate(_blocks(tidy, width)):
        blank = {
            at for at in range(width) if not first[at].strip() and _is_blank(columns[at]).all()
        }
        if not number:
            used = [at for at in range(width) if at not in blank]
            layout.kept = used if header else list(range(used[-1] + 1))
            names = _names(header and [first[at] for at in layout.kept], len(layout.kept), file)
        elif len(blank.union(layout.kept)) < width:
            file.note(f"{file.name} has late cells in a column with no name; they are left out.")
        cells = pa.table([columns[at] for at in layout.kept], names=names)
        table = Table(cells, lines, {}, file.origin)
        if header and not number:
            table = without_units(table, file)
        yield without_total(table, not number, file) if last else table
