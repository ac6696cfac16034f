"""Workbooks as Excel saves them, and text that a workbook cannot hold as it is."""

import gzip
import io
from datetime import date, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest

from eulac._features import Encoder
from eulac._tables import RowWriter, Table, read_table

from .weekly import BATCH, LABELLED

pytestmark = pytest.mark.filterwarnings("ignore::eulac._tables.InputWarning")


def _book(sheets, active=0, hidden=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.active = active
    book.save("book.xlsx")
    return read_table("book.xlsx", ["a", "b"])


@pytest.mark.parametrize(
    ("active", "hidden", "read"), [(1, ["old"], 2), (1, [], 2), (2, ["old"], 2), (0, [], 1)]
)
def test_the_sheet_that_its_owner_sees_is_read(active, hidden, read):
    sheets = {"old": [["a", "b"], [1, 1]], "new": [["a", "b"], [2, 2]], "about": [["Trees"]]}
    assert _book(sheets, active, hidden).array("a").to_pylist() == [read]


def test_escaped_characters_are_read():
    table = _book({"one": [["a", "b"], ["two_x000D_\nlines", "_xD83D__xDE00_"]]})
    assert table.cells.to_pylist() == [{"a": "two\r\nlines", "b": "😀"}]


@pytest.mark.parametrize("name", ["out.xlsx", "out.xlsx.gz", "out.xlsx.zip", "out.xlsx.zst"])
def test_any_text_is_written_and_read_back(name):
    cells = ["\ufffe", "bell\x07", "two\r\nlines", "_x000D_", "a\uffff"]
    with RowWriter(name) as writer:
        writer.write(Table.of(pd.DataFrame({"a": cells, "b": range(5)})), {})
    assert read_table(name, ["a"]).array("a").to_pylist() == cells
    if name.endswith(".gz"):
        with gzip.open(name) as packed:
            assert pd.read_excel(io.BytesIO(packed.read()))["b"].tolist() == [*range(5)]


@pytest.mark.parametrize("error", ["#DIV/0!", "#VALUE!", "#REF!", "#NUM!"])
def test_a_formula_s_error_is_a_missing_cell(error):
    table = _book({"one": [["a", "b"], [0, 0], [error, 1], [1, 2], [4, 4]]})
    assert Encoder().fit_transform(table)[:, 0].tolist() == [0, 0.25, 0.25, 1]


@pytest.mark.parametrize("serial_first", [True, False])
def test_dates_that_one_file_has_as_numbers_of_days_are_left_out(serial_first):
    days = np.arange(90) % 30
    columns = [45_292 + days, [date(2024, 1, 1) + timedelta(int(day)) for day in days]]
    LABELLED.assign(day=columns[not serial_first]).to_excel("first.xlsx", index=False)
    BATCH[:90].assign(day=columns[serial_first]).to_excel("second.xlsx", index=False)
    with pytest.warns(UserWarning, match="'day' is left out: it holds dates"):
        encoder = Encoder("kind").fit([read_table("first.xlsx"), read_table("second.xlsx")])
    assert encoder.origins_ == ["a", "b"]
