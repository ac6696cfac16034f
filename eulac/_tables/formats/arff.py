"""Weka's ARFF, with dense or sparse rows. A nominal attribute is a category, whatever it spells."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from ..cells import TEXT
from ..file import File
from ..limits import block_rows, check_width
from ..table import Table
from .base import Format

START = re.compile(r"\s*@relation\s", re.IGNORECASE)
DECLARATION = re.compile(r"\s*(@\w+)\s*(.*?)\s*", re.DOTALL)
NAME = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s{]+"""
ATTRIBUTE = re.compile(rf"({NAME})\s*(?:(\{{.*\}})|(\w+).*?)\s*(?:%.*)?")
# The library knows no dates, and would cut 1.5 to 1 where Weka takes "integer" for any number.
TYPES = {"date": "string", "integer": "numeric"}
BLOCK_CELLS = 1_000_000  # of Python's objects


def _recognises(file: File) -> bool:
    lines = (line for line in file.first_lines if not line.lstrip().startswith("%"))
    return bool(START.match(next(lines, "")))


class _Lines:
    """Counts the lines, and spells the declarations in the one way that the library reads."""

    def __init__(self, file: File):
        self.file, self.at = file, 0

    def __iter__(self) -> Iterator[str]:
        declaring = True
        with self.file.text() as read:
            for line in iter(lambda: read(0), ""):
                self.at += 1
                if declaring and (found := DECLARATION.fullmatch(line)):
                    declaring = found[1].lower() != "@data"
                    yield self._declaration(found[1].lower(), found[2])
                elif declaring and line.strip()[:1] not in "%":
                    raise ValueError("a row, or other text, stands before @data")
                else:
                    yield line

    def _declaration(self, word: str, rest: str) -> str:
        if word == "@relation":
            return "@relation table"
        if word == "@attribute" and (found := ATTRIBUTE.fullmatch(rest)):
            return f"{word} {found[1]} {found[2] or TYPES.get(found[3].lower(), found[3])}"
        return f"{word} {rest}"


def _column(values: tuple[Any, ...], kind: str | list[str]) -> pa.Array:
    if isinstance(kind, list):
        return pa.DictionaryArray.from_arrays(pa.array(values, pa.int32()), pa.array(kind, TEXT))
    return pa.array(values, TEXT if kind == "STRING" else pa.float64())


def _cause(error: Exception, arff: Any, width: int) -> str:
    if isinstance(error, arff.BadDataFormat):
        return f"the row does not have the {width} attributes that are declared"
    if isinstance(error, arff.BadNominalValue):
        return "a value is not among those that its attribute declares"
    if isinstance(error, arff.BadNumericalValue):
        return "a numeric attribute has a value that is no number"
    if isinstance(error, arff.BadAttributeName):
        return "two attributes have this name"
    if isinstance(error, arff.BadAttributeType | arff.BadAttributeFormat):
        return "an attribute needs a name and a type: numeric, string, date or {a list of values}"
    if isinstance(error, arff.BadLayout):
        if width:
            return "a quote or a brace is out of place, or a value with a space has no quotes"
        return "@relation, each @attribute and @data must come in this order"
    return str(error)


def _read(file: File) -> Iterator[Table]:
    from ..._core.arff import arff

    file.origin.unit, lines, names = "line", _Lines(file), []
    try:
        parsed = arff.load(iter(lines), encode_nominal=True, return_type=arff.DENSE_GEN)
        names, kinds = map(list, zip(*parsed["attributes"], strict=True))
        check_width(len(names), file.name)
        file.origin.default_label = names[-1]
        rows = ((lines.at, *row) for row in parsed["data"])
        size = min(block_rows(len(names)), max(1, BLOCK_CELLS // len(names)))
        while block := list(islice(rows, size)):
            places, *columns = zip(*block, strict=True)
            cells = pa.table(list(map(_column, columns, kinds)), names=names)
            yield Table(cells, np.array(places), {}, file.origin)
    except (arff.ArffException, ValueError) as error:
        if isinstance(error, ValueError) and str(error).startswith(file.name):
            raise
        raise ValueError(
            f"{file.name}, line {lines.at} is not ARFF: {_cause(error, arff, len(names))}."
        ) from None


FORMAT = Format("arff", _recognises, _read)
