"""Seeded property tests of the readers, against Python's own writers."""

import csv
import gzip
import io
import json
import warnings
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.datasets import dump_svmlight_file

from eulac._features import Encoder
from eulac._tables import RowWriter, Table, limits, read_table
from eulac._tables.formats import delimited, jsonl, libsvm
from eulac._tables.numbers import numbers
from eulac._tables.spreadsheet import unguard

from .weekly import LABELLED

pytestmark = pytest.mark.filterwarnings("ignore::eulac._tables.InputWarning")
seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
NAMES = ["key", "first name", "größe"]
# No digits: a row of words among numbers may rightly be taken for units or a total.
cells = st.text(",;|\t \"'\n\r\\=+@#aé語", max_size=6).map(lambda text: text.lstrip(" "))
rows = st.lists(st.tuples(st.just("k"), cells, cells).map(list), min_size=1, max_size=12)
TIDY = 8  # so many of these are written as they should be
WRITTEN = [
    "",
    "NA",
    "é ",
    '""',
    '"a,b"',
    '" a"',
    '"a ""b"""',
    "\\",
    ' "a"',
    '"a" b',
    '"a\nb"',
    "a,b",
]
chunks = st.sampled_from([1, 20, 10**6])


def read_in_small_blocks(module, chunk, *arguments):
    with patch.object(module, "CHUNK_CHARACTERS", chunk), patch.object(limits, "BLOCK_ROWS", 3):
        return read_table("file", *arguments)


def as_rows(table):
    return [list(row.values()) for row in table.cells.to_pylist()]


@seeded
@given(
    rows,
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    chunks,
)
def test_delimited_cells_and_lines_are_what_was_written(rows, mark, end, encoding, chunk):
    lines = []
    for row in NAMES, *rows:
        csv.writer(line := io.StringIO(), delimiter=mark).writerow(row)
        lines.append(line.getvalue().removesuffix("\r\n") + end)
    Path("file").write_bytes("".join(lines).encode(encoding))
    table = read_in_small_blocks(delimited, chunk, NAMES)
    assert (table.columns, as_rows(table)) == (NAMES, rows)
    assert table.lines.tolist() == [*1 + np.cumsum([len(line.splitlines()) for line in lines])][:-1]


@seeded
@given(st.text(",; \t\r\nab\x0c\xa0", min_size=1, max_size=30), st.sampled_from(",;\t "))
def test_the_quick_split_agrees_with_the_csv_module(text, mark):
    slow = [row or [""] for _, row in delimited._records(io.StringIO(text, newline=""), mark)]
    assert delimited._split(text, mark).to_pylist() == slow


@settings(seeded, max_examples=300)
@given(
    st.lists(st.tuples(*[st.sampled_from(WRITTEN)] * 2), min_size=3, max_size=4),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_arrow_splits_quoted_rows_as_the_csv_module_does_or_not_at_all(lines, end):
    text = end.join(map(",".join, lines))
    quick = delimited._split_tidy(text, ",")
    slow = [row for _, row in delimited._records(io.StringIO(text, newline=""), ",")]
    if quick is None:
        assert not {cell for line in lines for cell in line} <= set(WRITTEN[:TIDY])
    else:
        assert quick.to_pylist() == slow


@seeded
@given(st.lists(st.none() | st.floats(), min_size=1, max_size=6))
def test_written_numbers_read_back(values):
    with RowWriter("file.csv") as writer:
        writer.write(Table.of(pa.table({"n": range(len(values)), "x": pa.array(values, "f8")})), {})
    cells = [unguard(row["x"]) for row in csv.DictReader(Path("file.csv").read_text().split("\n"))]
    np.testing.assert_equal([float(cell or "nan") for cell in cells], np.array(values, float))
    assert not any(cell.lstrip("-").isdecimal() for cell in cells)


@seeded
@given(rows, st.sampled_from(["csv", "tsv.gz", "parquet", "jsonl", "json"]))
def test_written_text_reads_back(rows, ending):
    with RowWriter(f"file.{ending}") as writer:
        writer.write(Table.of(pd.DataFrame(rows, columns=NAMES)), {})
    back = as_rows(read_table(f"file.{ending}", NAMES))
    if "sv" in ending:
        assert not any(cell.lstrip()[:1] in ("=", "@") for row in back for cell in row)
        back = [list(map(unguard, row)) for row in back]
    assert back == rows


values = st.none() | st.booleans() | st.integers() | st.floats(-9, 9) | cells


nested = st.recursive(
    values,
    lambda inner: st.lists(inner, max_size=2) | st.fixed_dictionaries({"k": inner}),
    max_leaves=3,
)


def typed(value):
    """1 and 1.0 are one number in JSON, but true is another thing, which Python does not see."""
    if isinstance(value, dict):
        return {key: typed(item) for key, item in value.items() if item is not None}
    return [*map(typed, value)] if isinstance(value, list) else (value, isinstance(value, bool))


@seeded
@given(st.lists(st.dictionaries(st.sampled_from(NAMES), nested), min_size=2), chunks)
def test_json_values_come_out_as_they_went_in(records, chunk):
    records = [{"row": 0, **record} for record in records]
    Path("file").write_text("".join(json.dumps(record) + "\n" for record in records))
    for ending in "parquet", "xlsx", "csv", "jsonl":
        with RowWriter(f"out.{ending}") as writer:
            writer.write(read_in_small_blocks(jsonl, chunk), {})
    back = [json.loads(line) for line in Path("out.jsonl").read_text().split("\n")[:-1]]
    assert typed(back) == typed(records)


@seeded
@given(st.integers(0, 1000), st.integers(1, 12), chunks)
def test_libsvm_in_blocks_is_the_matrix(seed, count, chunk):
    rng = np.random.default_rng(seed)
    X = rng.integers(1, 9, (count, 30)) * (rng.random((count, 30)) < 0.2)
    X[0, -1], y = 1, rng.integers(-1, 3, count)
    dump_svmlight_file(X, y, "file", zero_based=True, comment="a comment")
    table = read_in_small_blocks(libsvm, chunk)
    assert np.array_equal(table.vectors["X"].values.toarray(), X)
    assert table.array("label").to_pylist() == [*map(str, y)]


@seeded
@given(
    st.lists(st.integers(-(10**10), 10**10), min_size=1, max_size=8),
    st.sampled_from([("", "."), (",", "."), ("'", "."), ("", ","), (".", ","), ("\xa0", ",")]),
    st.sampled_from(["{}", " {} ", "{} €", "{}%"]),
)
def test_numbers_in_any_locale(cents, marks, dress):
    spelled = [
        f"{c / 100:,.2f}".translate(str.maketrans({",": marks[0], ".": marks[1]})) for c in cents
    ]
    table = Table.of(pd.DataFrame({"x": [*map(dress.format, spelled), "n/a"]}))
    expected = np.append(cents, np.nan) / (10_000 if "%" in dress else 100)
    np.testing.assert_allclose(numbers(table, ["x"])[:, 0], expected, rtol=1e-12)


@cache
def sound(kind):
    frame, stream = LABELLED[:8], io.BytesIO()
    {
        "csv": lambda: frame.to_csv(stream, quoting=csv.QUOTE_NONNUMERIC),
        "gz": lambda: stream.write(gzip.compress(frame.to_csv().encode(), mtime=0)),
        "parquet": lambda: frame.to_parquet(stream),
        "jsonl": lambda: frame.to_json(stream, orient="records", lines=True),
        "xlsx": lambda: frame.to_excel(stream),
        "npy": lambda: np.save(stream, frame[["a", "b"]]),
        "npz": lambda: sparse.save_npz(stream, sparse.csr_matrix(frame[["a", "b"]])),
        "libsvm": lambda: dump_svmlight_file(frame[["a", "b"]], range(8), stream),
    }[kind]()
    return stream.getvalue()


@pytest.mark.parametrize("kind", ["csv", "gz", "parquet", "jsonl", "xlsx", "npy", "npz", "libsvm"])
def test_a_damaged_file_is_read_or_refused_by_its_name(kind):
    rng, refused = np.random.default_rng(0), 0
    for trial in range(ROUNDS := 60):
        content = np.frombuffer(sound(kind), np.uint8).copy()
        content[rng.integers(len(content), size=2)] = rng.integers(256, size=2)
        Path("damaged").write_bytes(content[: rng.integers(len(content)) if trial % 3 else None])
        with warnings.catch_warnings(action="ignore"):
            try:
                Encoder().fit_transform(read_table("damaged"))
            except ValueError as error:
                assert type(error) is ValueError
                assert "damaged" in str(error)
                refused += 1
    assert refused > ROUNDS / 6


record = st.fixed_dictionaries(
    {"row": st.integers(-(2**63) + 1, 2**63 - 1)},
    optional={
        "x": st.none() | st.floats() | st.integers(-9, 9),
        "text": cells | st.just("2024-01-31"),
        "at": st.none() | st.fixed_dictionaries({}, optional={"ok": st.booleans()}),
        "vector": st.none() | st.lists(st.none() | st.floats(-9, 9), max_size=2),
    },
)


@seeded
@given(st.lists(record, min_size=2), chunks)
def test_arrow_reads_json_lines_as_python_does(records, chunk):
    Path("file").write_text("\n\n".join(map(json.dumps, records)))
    quick = read_in_small_blocks(jsonl, chunk)
    with patch.object(jsonl, "_by_arrow", return_value=None):
        slow = read_in_small_blocks(jsonl, chunk)
    assert quick.cells.schema == slow.cells.schema
    assert repr(quick.cells.to_pylist()) == repr(slow.cells.to_pylist())
    assert quick.lines.tolist() == [*range(1, 2 * len(records), 2)]
