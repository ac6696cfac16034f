"""Rows go out to a colleague, and their labels come back."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from eulac.cli import main
from tests.cli.weeks import (
    BATCH,
    COLUMNS,
    LABELLED,
    LARGE_BATCH,
    MANY_LABELLED,
    refusal,
    run,
    write,
)

pytestmark = pytest.mark.usefixtures("weeks")
SCAN = f"scan labelled.csv batch.csv {COLUMNS}"
TRUTH = LARGE_BATCH.set_index("tag")["kind"]
ELMS = BATCH[BATCH["kind"] == "elm"][:20]


def assert_elm_is_known(found):
    assert found["verdict"] == "nothing_new"
    assert {own["name"] for own in found["classes"]} == {"oak", "ash", "birch", "elm"}


def test_one_round_makes_the_group_a_known_class(capsys, ample):
    write("batch.csv", LARGE_BATCH)
    run(capsys, f"{SCAN} --to-label 20")
    asked = pd.read_csv("to_label.csv")
    assert len(asked) == 20
    assert asked["kind"].isna().all()
    answers = TRUTH[asked["tag"]].tolist()
    asked.assign(kind=answers).to_csv("to_label.csv", index=False)
    found = run(capsys, f"{SCAN} --labels to_label.csv --to-label 20 -o out.csv --fdr 0.1")
    assert_elm_is_known(found)
    assert (found["rows"], found["labelled_rows"]) == (280 - 20, 210 + 20)
    assert np.mean(pd.read_csv("out.csv")["prediction"] == LARGE_BATCH["kind"]) > 0.97
    assert pd.read_csv("to_label.csv")["kind"].tolist() == answers  # the work is not overwritten
    assert set(pd.read_csv("to_label_2.csv")["tag"]).isdisjoint(asked["tag"])


def test_a_filled_file_that_is_not_passed_is_pointed_out(capsys):
    assert main(f"{SCAN} --to-label 20".split()) == 0
    assert "count only if" not in capsys.readouterr().out
    pd.read_csv("to_label.csv").assign(kind="elm").to_csv("to_label.csv", index=False)
    assert main(SCAN.split()) == 0
    assert "to_label.csv count only if passed with --labels" in capsys.readouterr().out


def test_labels_typed_into_the_batch(capsys):
    typed = ELMS["kind"].reindex(BATCH.index)
    typed[ELMS.index[-1]], typed[BATCH["kind"].eq("oak").idxmax()] = "Elm ", "OAK"
    write("batch.csv", BATCH.assign(kind=typed), labelled=True)
    found = run(capsys, f"{SCAN} --labels batch.csv -o out.csv")
    assert_elm_is_known(found)
    assert (found["rows"], found["labelled_rows"]) == (160 - 21, 120 + 21)
    assert np.mean(pd.read_csv("out.csv")["prediction"] == BATCH["kind"]) > 0.97


@pytest.mark.parametrize("filled", [0.1, 0.5, 0.89, 1])
def test_a_classifiers_guesses_in_the_batch_are_not_taken_for_truth(filled, capsys):
    guesses = BATCH["kind"].replace("elm", "ash")[: round(filled * len(BATCH))]
    write("batch.csv", BATCH.assign(kind=guesses), labelled=True)
    found = run(capsys, SCAN)
    assert (found["rows"], found["new_rows"]) == (160, pytest.approx(40, abs=3))
    assert "are not used" in found["warnings"][0]


def test_labels_with_an_identifier_alone(capsys):
    ELMS[["tag", "kind"]].to_csv("back.csv", index=False)
    assert_elm_is_known(run(capsys, f"fit labelled.csv batch.csv {COLUMNS} --labels back.csv -o m"))
    other = f"scan labelled.csv quiet.csv {COLUMNS} --labels back.csv"
    assert "no unlabelled row has the tag" in refusal(capsys, other)
    write("quiet.csv", BATCH)
    assert "several rows have the tag" in refusal(capsys, f"{other} batch.csv")


@pytest.mark.parametrize("ending", ["npy", "parquet"])
def test_rows_of_vectors_go_out_by_a_key(ending, capsys):
    for name, frame in ("labelled", MANY_LABELLED), ("batch", LARGE_BATCH):
        np.save(name, frame[["a", "b"]].to_numpy())
        pd.DataFrame({"v": frame[["a", "b"]].to_numpy().tolist()}).to_parquet(f"{name}.parquet")
    MANY_LABELLED[["kind"]].to_csv("kinds.csv", index=False)
    scan = f"scan labelled.{ending} batch.{ending} --label kinds.csv"
    run(capsys, f"{scan} --to-label 20")
    asked = pd.read_csv("to_label.csv")
    rows = asked["row_key"].str.extract(r"r(\d+)-")[0].astype(int) - 1
    asked.assign(label=LARGE_BATCH["kind"][rows].tolist()).to_csv("to_label.csv", index=False)
    assert_elm_is_known(run(capsys, f"{scan} --labels to_label.csv"))


def test_files_with_no_header(capsys):
    MANY_LABELLED[["a", "b", "kind"]].to_csv("labelled.csv", index=False, header=False)
    LARGE_BATCH[["a", "b"]].to_csv("batch.csv", index=False, header=False)
    scan = "scan labelled.csv batch.csv --label 2"
    run(capsys, f"{scan} --to-label 20")
    header, *lines = Path("to_label.csv").read_text().splitlines()
    Path("to_label.csv").write_text("\n".join([header, *(f"{line}elm" for line in lines)]))
    assert_elm_is_known(run(capsys, f"{scan} --labels to_label.csv"))


@pytest.mark.parametrize(
    ("mark", "option"), [("", ""), ("NA", ""), ("todo", "--unlabelled-as todo")]
)
def test_one_file_with_both_kinds_of_row(mark, option, capsys):
    write("all.csv", pd.concat([LABELLED, BATCH.assign(kind=mark)]), labelled=True)
    found = run(capsys, f"scan all.csv {COLUMNS} {option} -o out.csv")
    assert (found["rows"], found["new_rows"]) == (160, pytest.approx(40, abs=3))
    assert any("'NA'" in warning for warning in found["warnings"]) == (mark == "NA")
    assert pd.read_csv("out.csv")["prediction"][:120].tolist() == LABELLED["kind"].tolist()
    again = run(capsys, f"scan out.csv {COLUMNS} {option}")  # the answers must not become features
    assert again["new_share"] == found["new_share"]


def test_a_class_may_be_called_na(capsys):
    write("labelled.csv", LABELLED.replace("oak", "NA"), labelled=True)
    assert run(capsys, SCAN)["classes"][0] == {"name": "NA", "labelled": 40, "predicted": 40}


def test_a_file_with_no_unlabelled_row_needs_a_batch(capsys):
    assert "Name a batch too" in refusal(capsys, f"scan labelled.csv {COLUMNS}")
