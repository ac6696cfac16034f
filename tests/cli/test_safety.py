"""Under default settings the command loses nothing, leaks nothing, and fails a gate in doubt."""

import os
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from eulac._scan import destinations, scanning
from eulac.cli import main
from tests.cli.weeks import AMPLE, BATCH, COLUMNS, KNOWN, LABELLED, refusal, run, trees, write

pytestmark = pytest.mark.usefixtures("weeks")
SCAN = f"scan labelled.csv batch.csv {COLUMNS}"
OUTPUTS = {
    "-o": "rows.csv",
    "--report": "page.html",
    "--model": "model",
    "--to-label 5 --to-label-file": "todo.csv",
}
ALL = " ".join(f"{flag} {name}" for flag, name in OUTPUTS.items())


@pytest.fixture(autouse=True)
def no_map(monkeypatch):
    monkeypatch.setattr("eulac._review.map._places", lambda rows: np.zeros((len(rows), 2)))


def contents():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def assert_refused_before_the_fit(capsys, command, cause):
    before = contents()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scanning, "fit", lambda _: pytest.fail("the fit has begun"))
        assert cause in refusal(capsys, command)
    assert contents() == before


def type_into(name, column, label="elm"):
    rows = pd.read_csv(name, dtype=str)
    rows.loc[3, column] = label
    rows.to_csv(name, index=False)


def test_an_output_replaces_its_own_kind_and_no_other(capsys):
    for _ in range(2):
        assert run(capsys, f"{SCAN} {ALL}")["files"] == [
            "rows.csv",
            "model",
            "page.html",
            "todo.csv",
        ]
    Path("mine.html").write_text("<!doctype html><p>Mine")
    Path("noise").write_bytes(bytes(range(256)))
    for flag, own in OUTPUTS.items():
        for name in {"quiet.csv", "mine.html", "noise", *OUTPUTS.values()} - {own}:
            assert_refused_before_the_fit(capsys, f"{SCAN} {flag} {name}", "not replaced")
    assert "not replaced" in refusal(capsys, "predict model batch.csv -o quiet.csv")
    assert "not replaced" in refusal(capsys, f"fit labelled.csv batch.csv {COLUMNS} -o quiet.csv")


@pytest.mark.parametrize("ending", ["parquet", "jsonl", "xlsx", "tsv.gz"])
def test_rows_of_every_format_are_replaced_by_the_next_ones(ending, capsys):
    run(capsys, f"{SCAN} --model model -o a.{ending} --to-label 5 --to-label-file b.{ending}")
    destinations.check_to_label(Path(f"b.{ending}"))
    assert run(capsys, f"predict model quiet.csv -o a.{ending}")["rows"] == 120


def test_typed_labels_are_never_replaced(capsys):
    write("batch.csv", BATCH.assign(kind=""), labelled=True)
    run(capsys, f"{SCAN} {ALL}")
    for flag, name in list(OUTPUTS.items())[::3]:
        for column in "kind", "my label":
            clean = Path(name).read_bytes()
            type_into(name, column)
            assert_refused_before_the_fit(capsys, f"{SCAN} {flag} {name}", "has labels")
            if flag == "-o":
                assert "has labels" in refusal(capsys, f"predict model batch.csv -o {name}")
            Path(name).write_bytes(clean)


def test_labels_that_came_with_a_batch_are_not_typed_ones(capsys):
    write("batch.csv", BATCH, labelled=True)
    write("later.csv", trees(3, **KNOWN, elm=40), labelled=True)
    for batch in "later.csv", "batch.csv", "batch.csv":
        run(capsys, f"scan labelled.csv {batch} {COLUMNS} -o rows.csv")
    type_into("rows.csv", "kind", "corrected")
    assert_refused_before_the_fit(capsys, f"{SCAN} -o rows.csv", "has labels")


def test_labels_typed_during_the_fit_are_kept(capsys, monkeypatch):
    command, fit = f"{SCAN} --to-label 5 --to-label-file todo.csv", scanning.fit
    run(capsys, command)
    monkeypatch.setattr(scanning, "fit", lambda rows: type_into("todo.csv", "kind") or fit(rows))
    assert "has labels" in refusal(capsys, command)
    assert pd.read_csv("todo.csv")["kind"][3] == "elm"


def test_two_scans_at_once_get_a_file_to_label_each(capsys, monkeypatch):
    fit = scanning.fit

    def fit_beside_another(rows):
        monkeypatch.setattr(scanning, "fit", fit)
        assert main(f"{SCAN} --to-label 7".split()) == 0
        return fit(rows)

    monkeypatch.setattr(scanning, "fit", fit_beside_another)
    assert main(f"{SCAN} --to-label 5".split()) == 0
    assert [len(pd.read_csv(name)) for name in ("to_label.csv", "to_label_2.csv")] == [7, 5]
    with destinations.free_path("x") as one, destinations.free_path("x") as other:
        assert one != other


def test_every_path_is_checked_before_the_fit(capsys):
    os.link("batch.csv", "Batch.CSV")  # one file under two names, as on a disk that ignores case
    for options, cause in (
        ("-o rows.csv --report quiet.csv/page.html", "Not a directory"),
        ("-o rows.csv --model .", "is a folder"),
        ("-o Batch.CSV", "overwrite"),
        ("-o rows --model Rows", "overwrite"),
        ("-o rows.h5ad", ".h5ad"),
    ):
        assert_refused_before_the_fit(capsys, f"{SCAN} {options}", cause)


def test_a_batch_replaced_during_the_fit_is_an_error(capsys, monkeypatch):
    fit = scanning.fit
    monkeypatch.setattr(scanning, "fit", lambda rows: write("batch.csv", BATCH[:99]) or fit(rows))
    assert "batch.csv" in refusal(capsys, f"{SCAN} -o rows.csv")
    assert not Path("rows.csv").exists()


def test_private_columns_reach_only_the_rows_and_the_file_to_label(capsys):
    """One is ignored, one is left out as it names each row, and one is in the batch alone."""
    private = ["mail", "card", "phone"]
    for name, frame in ("labelled.csv", LABELLED), ("batch.csv", BATCH):
        columns = private[: 2 + (frame is BATCH)]
        frame = frame.assign(**{own: f"secret_{own}_" + frame["tag"] for own in columns})
        write(name, frame, labelled=name == "labelled.csv")

    def leaks(options):
        assert main(f"{SCAN} --ignore mail {ALL} {options}".split()) == 0
        told = {"console": "".join(capsys.readouterr())}
        told["json"] = str(run(capsys, f"{SCAN} --ignore mail {options}"))
        with zipfile.ZipFile("model") as model:
            told["model"] = str([*map(model.read, model.namelist())])
        told |= {name: Path(name).read_text() for name in ("rows.csv", "todo.csv", "page.html")}
        return [{at for at in told if f"secret_{own}" in told[at]} for own in private]

    files = {"rows.csv", "todo.csv"}
    assert leaks("") == [files] * 3
    assert leaks("--show mail") == [files | {"console", "json", "page.html"}, files, files]
    pd.DataFrame({"mail": ["secret_x"], "kind": ["elm"]}).to_csv("back.csv", index=False)
    assert "secret" not in refusal(capsys, f"{SCAN} --ignore mail --labels back.csv")


def test_too_few_rows_do_not_pass_the_gate(capsys):
    write("batch.csv", trees(1, oak=2, ash=1))
    found = run(capsys, f"{SCAN} --fail-above 0.05", code=4)
    assert found["verdict"] == "inconclusive"
    assert found["doubts"]
    write("batch.csv", trees(1, elm=3))
    assert main(f"{SCAN} --fail-above 0.05".split()) in (3, 4)


def test_predict_does_not_pass_a_batch_that_differs(capsys, ample):
    run(capsys, f"fit labelled.csv quiet.csv {COLUMNS} -o model")
    write("alike.csv", trees(4, **AMPLE))
    assert not run(capsys, "predict model alike.csv -o out.csv --fail-above 0.02")["doubts"]
    hiding = trees(4, oak=60)  # a tight class amid a known one, which the model cannot see
    write(
        "later.csv", pd.concat([trees(5, **KNOWN), hiding.assign(a=hiding.a / 20, b=hiding.b / 20)])
    )
    found = run(capsys, "predict model later.csv -o out.csv --fail-above 0.02", code=4)
    assert (found["new_rows"] < 3, found["differs"], found["interval"][1]) == (True, True, 1)


def test_drift_voids_the_bounds(capsys):
    write("labelled.csv", trees(0, oak=150, ash=150, birch=150), labelled=True)
    moved = trees(1, oak=150, ash=150, birch=150)
    write("batch.csv", moved.assign(a=moved["a"] + 2.5))
    found = run(capsys, f"{SCAN} --fdr 0.1")
    assert "moved" in [event["kind"] for event in found["events"]]
    assert (found["flags"]["guaranteed"], found["flags"]["new_share_bound"]) == (False, None)
    assert found["coverage"] is None
    assert "95%" not in found["certainty"]
