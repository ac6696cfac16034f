"""The ending tells the format, users' text stays text, and what stands at the path is kept."""

import json
import os
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from eulac._tables import read_table
from eulac.cli import main

from .weekly import BATCH, is_right, predict, refusal, run, save

pytestmark = pytest.mark.usefixtures("model")
PREDICT = ("predict", "model", "batch.csv", "-o")


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("x.json", lambda name: pd.DataFrame(json.loads(Path(name).read_text()))),
        ("x.jsonl.gz", lambda name: pd.read_json(name, lines=True)),
        ("x.tsv.gz", lambda name: pd.read_csv(name, sep="\t")),
        ("x.csv.zip", pd.read_csv),
        ("X.PARQUET", pd.read_parquet),
        ("x.xlsx", pd.read_excel),
        ("new/folder/x.txt", pd.read_csv),
    ],
)
def test_the_ending_tells_the_format(name, read):
    result = run(*PREDICT, name)
    assert (result.code, result.err) == (0, "")
    frame = read(name)
    assert list(frame) == ["a", "b", "prediction", "novelty"]
    assert is_right(frame["prediction"])


def test_an_ending_of_no_format_gives_csv_and_a_note():
    assert "written as CSV" in run(*PREDICT, "x.npy").err
    assert len(pd.read_csv("x.npy")) == 160


def test_standard_output(capfd):
    assert main([*PREDICT, "-"]) == 0
    predict()
    assert capfd.readouterr().out == Path("out.csv").read_text()
    assert not Path("-").exists()


def test_a_link_stays_and_its_file_keeps_its_mode():
    Path("private.csv").touch(0o600)
    Path("link.csv").symlink_to("private.csv")
    run(*PREDICT, "link.csv")
    assert Path("link.csv").is_symlink()
    assert len(pd.read_csv("private.csv")) == 160
    assert stat.S_IMODE(Path("private.csv").stat().st_mode) == 0o600


def test_pipes_are_read_and_written():
    os.mkfifo("in")
    os.mkfifo("out")
    with ThreadPoolExecutor(2) as pool:
        pool.submit(Path("in").write_bytes, Path("batch.csv").read_bytes())
        written = pool.submit(pd.read_csv, "out")
        assert run("predict", "model", "in", "-o", "out").code == 0
    assert is_right(written.result()["prediction"])
    assert Path("out").is_fifo()


def test_libsvm_labels_come_out_as_they_went_in():
    Path("rows").write_text("1 1:1 2:1\n-1 1:2 2:1\n2.5 1:2\n1:1 2:2\n")
    assert read_table("rows").array("label").to_pylist() == ["1", "-1", "2.5", None]


def test_formulas_stay_text():
    texts = ["=1+1", "@SUM(A1)", "-2+3", "+cmd|' /C calc'!A0", "-5", "007", 'say "a,b"\nnow', "-"]
    save(BATCH.assign(**{"=name": texts * 20}), "batch.csv")
    guarded = [f"'{text}" for text in texts[:4]] + texts[4:]
    assert predict().rows_out["'=name"][:8].tolist() == guarded
    run(*PREDICT, "x.xlsx")
    cells = openpyxl.load_workbook("x.xlsx").active["C"][:9]
    assert [(cell.value, cell.data_type) for cell in cells] == [(t, "s") for t in ["=name", *texts]]


def test_a_failure_leaves_the_old_file_and_no_other():
    run(*PREDICT, "out.csv")
    earlier = Path("out.csv").read_text()
    save(BATCH.astype(str).replace(str(BATCH["a"][99]), "1.2.x"), "batch.csv")
    before = set(Path().iterdir())
    assert "is not a number" in refusal(*PREDICT, "out.csv")
    assert (Path("out.csv").read_text(), set(Path().iterdir())) == (earlier, before)


def test_a_failed_write_names_its_file():
    assert "batch.csv/x.csv" in refusal(*PREDICT, "batch.csv/x.csv")
    if Path("/dev/full").exists():
        assert "/dev/full: No space" in refusal(*PREDICT, "/dev/full")


def test_batches_whose_keys_mix_types_differently_fit_in_one_file():
    tags = {"first": [True, 1.5, "x", None] * 40, "second": ["y"] * 160}
    for name, tag in tags.items():
        BATCH.assign(tag=tag).to_json(name, orient="records", lines=True)
    words = "scan", "labelled.csv", *tags, "--label", "kind", "-o", "out.jsonl"
    assert run(*words).code == 0
    written = [json.loads(line)["tag"] for line in Path("out.jsonl").read_text().splitlines()]
    assert list(map(repr, written)) == [repr(tag) for own in tags.values() for tag in own]
