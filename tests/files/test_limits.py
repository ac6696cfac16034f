"""Wide, sparse and long input gives the right answer, and input past a limit a refusal."""

import gzip
import os
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest

from eulac._features import Encoder
from eulac._tables import Source, limits, names, read_table
from eulac._tables.formats import delimited, jsonl, libsvm, npz, xlsx
from tests.problems import ROOT

from .weekly import BATCH, FORTY, LABELLED, LABELS, fit, predict, refusal, save

PREDICT = ("predict", "model", "big", "-o", "out.csv")


def test_work_on_names_is_linear_in_the_columns(monkeypatch):
    calls = []
    monkeypatch.setattr(names, "fold", lambda name: calls.append(name) or name.lower())
    frame = pd.DataFrame(np.random.default_rng(0).random((40, 5000)).round(3)).add_prefix("gene")
    save(frame, "wide.csv")
    save(frame.rename(columns=str.upper).iloc[:, ::-1], "other.csv")
    tables = [read_table("wide.csv"), read_table("other.csv")]
    rows = Encoder().fit(tables).transform(tables[1])
    assert np.allclose(rows, (frame - frame.min()) / (frame.max() - frame.min()))
    assert len(calls) < 30 * 5000


def write_libsvm(index):
    for name, frame, labels in (
        ("labelled", LABELLED, pd.factorize(LABELS)[0]),
        ("batch", BATCH, [0] * 160),
    ):
        rows = zip(labels, frame["a"], frame["b"], strict=True)
        Path(name).write_text("".join(f"{y} 1:{a} {index}:{b}\n" for y, a, b in rows))


@pytest.mark.parametrize("index", [10**7, 10**9, limits.MOST_SPARSE_INDEX - 1])
def test_memory_does_not_follow_the_largest_index(index):
    write_libsvm(index)
    assert Encoder("label").fit(read_table("labelled")).n_features_out_ == 2
    assert fit("labelled", "batch", label=None).new_rows == FORTY
    assert predict("batch").new_rows == FORTY


@pytest.mark.parametrize("index", [limits.MOST_SPARSE_INDEX, 10**10, 10**30])
def test_an_index_past_the_limit(index):
    write_libsvm(index)
    line = refusal("fit", "labelled", "batch", "-o", "model")
    assert "labelled, line 1" in line
    assert "limit of 2,147,483,646" in line


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_a_huge_index_and_a_huge_header_under_a_cap_of_2_gb():
    write_libsvm(10**9)
    Path("big").write_text("a,b" + ",c" * 5_000_000)
    script = 'ulimit -v 2000000; "$@" fit labelled batch -o m && "$@" predict m big -o out.csv'
    threads = dict.fromkeys(
        ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"
    )  # each reserves memory
    environment = os.environ | threads | {"PYTHONPATH": str(ROOT)}
    environment.pop("ARROW_DEFAULT_MEMORY_POOL", None)
    command = ["sh", "-c", script, "sh", sys.executable, "-m", "eulac"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert "the limit is 200,000" in result.stderr


def test_category_levels_are_capped():
    frame = pd.DataFrame({"city": [f"c{n % 5000}" for n in range(20_000)] + ["big"] * 50})
    with pytest.warns(UserWarning, match="the 100 commonest"):
        encoder = Encoder().fit(frame)
    assert encoder.n_features_out_ == 100
    assert "city=big" in encoder.get_feature_names_out()
    assert len(set(encoder._state.parts[0].spelled([read_table(frame)]))) == 101  # to describe


def test_categories_of_one_row_each_make_no_features():
    frame = pd.DataFrame({"a": np.arange(500) / 7, "code": [f"c{n}" for n in range(500)]})
    with pytest.warns(UserWarning, match="'code' is left out: no two rows"):
        assert Encoder(categorical=["code"]).fit(frame).origins_ == ["a"]


@pytest.mark.parametrize("cell", ["x" * 200_000, "a line, and\n" * 200_000], ids=["plain", "lines"])
def test_a_long_cell_comes_through(model, cell):
    result = predict(save(BATCH.assign(body=[cell] + [""] * 159), "big"))
    assert result.right
    assert result.rows_out["body"][0] == cell


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lambda: "a,b\n1," + "x" * (limits.MOST_CELL_CHARACTERS + 1), "line 2: a cell above"),
        (lambda: "a,b\n" + "1" * (limits.MOST_LINE_CHARACTERS + 1), "line above the limit"),
        (lambda: "a,b" + ",c" * limits.MOST_COLUMNS + "\n", "columns, and the limit is 200,000"),
        (lambda: '{"a": ' + "[" * 100_000, "nested too deeply"),
        (lambda: "".join(f'{{"k{n}": 1}}\n' for n in range(9000)), "keys that few rows share"),
    ],
)
def test_text_past_a_limit(model, text, cause):
    Path("big").write_bytes(gzip.compress(text().encode(), 1))
    assert cause in refusal(*PREDICT)


def test_whole_files_past_a_limit(model, monkeypatch):
    book = openpyxl.Workbook()
    book.active["XFD1"] = "stray"
    for row in range(2, 2000):
        book.active.cell(row, 1, row)
    book.save("big")
    assert "spans more than 20,000,000 cells" in refusal(*PREDICT)
    monkeypatch.setattr(xlsx, "MOST_WORKBOOK_BYTES", 1000)
    assert "unpacks to" in refusal(*PREDICT)
    monkeypatch.setattr(npz, "MOST_NPZ_BYTES", 1000)
    with open("big", "wb") as file:
        np.savez_compressed(file, np.zeros((100, 2)))
    assert "unpacks to" in refusal(*PREDICT)
    monkeypatch.setattr(jsonl, "MOST_JSON_CHARACTERS", 1000)
    BATCH.to_json("big", orient="records")
    assert "Save it as JSON Lines" in refusal(*PREDICT)


def test_pickled_arrays_are_never_loaded(model):
    with open("big", "wb") as file:
        np.save(file, np.array([[print]], object))
    assert "could run code" in refusal(*PREDICT)


WRITERS = {
    "csv": save,
    "quoted": lambda frame, name: save(frame, name, quoting=1),
    "parquet": lambda frame, name: frame.to_parquet(name, use_dictionary=False),
    "jsonl": lambda frame, name: frame.to_json(name, orient="records", lines=True),
    "libsvm": lambda frame, name: np.savetxt(name, frame, "0 1:%f 2:%f"),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_memory_does_not_grow_with_the_rows(kind, monkeypatch):
    rows = 150_000 if kind == "parquet" else 2400  # above a page of Parquet, which is read whole
    monkeypatch.setattr(limits, "BLOCK_ROWS", rows // 6)
    monkeypatch.setattr("eulac._tables.file.HEAD_BYTES", 2000)
    for module in delimited, jsonl, libsvm:
        monkeypatch.setattr(module, "CHUNK_CHARACTERS", 10_000)

    def peak(rows):
        WRITERS[kind](pd.DataFrame(np.random.default_rng(0).random((rows, 2)), None, [*"ab"]), "f")
        before, held, count = pa.total_allocated_bytes(), 0, 0
        tracemalloc.start()
        for block in Source("f").blocks():
            held, count = max(held, pa.total_allocated_bytes() - before), count + len(block)
        held += tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert count == rows
        return held

    assert peak(8 * rows) < 3 * peak(rows)


def test_the_manual_states_each_limit():
    manual = (ROOT / "docs/files.md").read_text()
    for name, value in vars(limits).items():
        if name.startswith("MOST_"):
            stated = f"{value // 10**9} GB" if name.endswith("BYTES") else f"{value:,}"
            assert stated in manual, name


@pytest.mark.parametrize("empty", ["\n", "\r\n", ",,\n"])
@pytest.mark.parametrize("start", ["", "a,b\n1,2\n", '{"a": 1, "b": 2}\n'])
def test_endless_empty_lines_are_refused_early(start, empty, monkeypatch):
    monkeypatch.setattr("eulac._tables.file.MOST_EMPTY_LINES", 20_000)
    monkeypatch.setattr(jsonl, "CHUNK_CHARACTERS", 100_000)
    packed = gzip.compress((start + empty * 10**7).encode(), 1)
    Path("big").write_bytes(packed[:-100])  # so whoever reads on to the end finds it damaged
    with pytest.raises(ValueError, match=r"more than 20,000 empty lines|line 2: not JSON"):
        read_table("big", ["a", "b"])


@pytest.mark.filterwarnings("error")
def test_a_sheet_s_empty_rows_below_the_table_are_no_obstacle(monkeypatch):
    monkeypatch.setattr(delimited, "CHUNK_CHARACTERS", 1000)
    Path("big").write_text("a,b\n1,2\n3,4\n" + ",\n" * 50_000)
    assert len(read_table("big")) == 2


def test_json_that_is_nested_too_deeply():
    Path("big").write_text(('{"a": ' * 500 + "1" + "}" * 500 + "\n") * 20)
    with pytest.raises(ValueError, match="key 'a': the JSON is nested too deeply; the limit is 32"):
        read_table("big")
