"""Files that could be misread in silence give the right answer, or a message with the cause."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sklearn.datasets import dump_svmlight_file

from tests.problems import ROOT

from .weekly import (
    BATCH,
    FORTY,
    LABELLED,
    LABELS,
    TRUTH,
    answer,
    edit,
    fit,
    is_right,
    predict,
    refusal,
    run,
    save,
)

FIT = ("fit", "labelled.csv", "batch.csv", "--label", "kind", "-o", "model")


def with_column(name, labelled, batch):
    save(LABELLED.assign(**{name: np.resize(labelled, 90)}), "labelled.csv")
    save(BATCH.assign(**{name: np.resize(batch, 160)}), "batch.csv")


@pytest.mark.parametrize("files", [["both.csv"], ["both.csv", "both.csv"]])
def test_na_marks_the_unlabelled_rows_of_a_file_with_both_kinds(files):
    save(pd.concat([LABELLED, BATCH]), "both.csv", na_rep="NA")
    result = fit(*files)
    assert result.new_rows == FORTY
    assert "'NA'" in result.said


def test_a_real_class_may_be_called_na():
    edit("labelled.csv", lambda text: text.replace("birch", "NA"))
    assert "'NA' is taken as a class" in fit().said
    assert is_right(predict().rows_out["prediction"], np.where(TRUTH == "birch", "NA", TRUTH))


@pytest.mark.parametrize("row", [31, 160])
@pytest.mark.parametrize("end", ["\n", ""])
def test_an_unclosed_quote_is_refused_with_its_line(model, row, end):
    lines = Path("batch.csv").read_text().splitlines()
    lines[row] = lines[row].replace(",", ',"')
    Path("batch.csv").write_text("\n".join(lines) + end)
    for words in FIT, ("predict", "model", "batch.csv", "-o", "out.csv"):
        assert f"batch.csv, line {row + 1}: a quote" in refusal(*words)


def test_two_stray_quotes_that_close_each_other_are_pointed_out(model):
    remarks = ["fine"] * 160
    remarks[30], remarks[60] = '"5 inch', 'pipe of 7"'
    save(BATCH.assign(remark=remarks), "batch.csv", quotechar="~")
    assert "line 32: one quoted cell runs over 31 lines" in predict().said


def test_the_decimal_mark_is_stored_in_the_model():
    def german(frame, name):
        cells = (1000 * frame[["a", "b"]]).round().map(lambda v: f"{v:,.0f}".replace(",", "."))
        cells.loc[::2] += ",0" if name == "labelled.csv" else ""
        save(frame.assign(**cells), name, sep=";")

    german(LABELLED, "labelled.csv")
    german(BATCH, "batch.csv")
    for option in ["--decimal", ","], []:
        assert fit(*option).new_rows == FORTY
        assert predict().right


def test_a_category_that_is_spelt_anew_or_a_column_that_is_empty_is_named():
    with_column("paid", [True, False], [True, False])
    fit()
    edit("batch.csv", lambda text: text.replace("True", "1"))
    assert "column 'paid' of batch.csv, 50% of the rows" in predict().said
    for column in "b", "paid":
        Path("out.csv").unlink()  # its cells in that column could be typed labels
        save(BATCH.assign(paid=True).assign(**{column: ""}), "batch.csv")
        assert f"column '{column}' of batch.csv, 100% of the rows have no value" in predict().said


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%Y%m%d", "%d/%m/%Y", "%Y-%m-%dT%H:%M:%SZ"])
def test_a_date_is_left_out(spelling):
    days = pd.date_range("2024-01-01", periods=250).strftime(spelling)
    with_column("day", days[:90], days[90:])
    result = fit()
    assert result.new_rows == FORTY
    assert "'day' is left out: it holds dates" in result.said


@pytest.mark.parametrize(
    ("labelled", "batch"),
    [
        (range(1000, 1090), range(1090, 1250)),
        (range(1000, 10_000, 100), range(8000, 24_000, 100)),
        (np.repeat(range(1, 10), 10), np.repeat(range(9, 17), 20)),
        ([f"A{n // 10}" for n in range(90)], [f"A{n // 20}" for n in range(160, 320)]),
    ],
)
def test_an_account_number_that_has_moved_on_is_named(labelled, batch):
    with_column("account", list(labelled), list(batch))
    (line,) = (line for line in run(*FIT, "--json").err.splitlines() if "--ignore" in line)
    assert "'account'" in line


@pytest.mark.parametrize("stray", [-9999, 123_456])
def test_one_stray_cell_does_not_set_the_scale(stray):
    save(BATCH.assign(a=BATCH["a"].mask(BATCH.index == 5, stray)), "batch.csv")
    result = fit("--method", "eulac")
    assert result.new_share == pytest.approx(0.25, abs=0.05)
    assert str(stray) in result.said


def test_a_column_that_was_constant_does_not_count():
    with_column("version", [1], [1])
    fit()
    save(BATCH.assign(version=np.resize([1, 2], 160)), "batch.csv")
    result = predict()
    assert result.right
    assert "'version' has changed in 50% of the rows" in result.said


def test_labels_in_the_batch_are_used_when_asked_for():
    filled = (TRUTH == "augmented") & (np.cumsum(TRUTH == "augmented") <= 20)
    save(BATCH.assign(kind=np.where(filled, "oak", "")), "batch.csv")
    assert "(20 rows) are not used" in fit().said
    assert not fit("--labels", "batch.csv").said
    assert set(predict().rows_out["prediction"][TRUTH == "augmented"]) == {"oak"}


@pytest.mark.parametrize("ending", ["csv", "parquet", "jsonl", "xlsx"])
def test_long_ids_beside_a_null_are_unchanged(model, ending):
    ids = [1234567890123456789, 1234567890123456790, None, *range(157)]
    pq.write_table(pa.table({"id": ids, **BATCH.to_dict("list")}), "batch.parquet")
    assert run("predict", "model", "batch.parquet", "-o", f"ids.{ending}").code == 0
    assert predict(f"ids.{ending}").rows_out["id"][:4].tolist() == [*map(str, ids[:2]), "", "0"]


@pytest.mark.parametrize("fitted_from_0", [False, True])
def test_libsvm_files_that_count_from_0_and_from_1(fitted_from_0):
    codes = pd.factorize(LABELS)[0] + 1
    dump_svmlight_file(LABELLED[["a", "b"]], codes, "labelled", zero_based=fitted_from_0)
    dump_svmlight_file(BATCH, np.zeros(160), "batch", zero_based=fitted_from_0)
    dump_svmlight_file(BATCH, np.zeros(160), "other", zero_based=not fitted_from_0)
    assert not fit("labelled", "batch", label=None).warnings
    assert "from 0 and the other from 1" in predict("other").said
    result = fit("labelled", "other", label=None)
    assert "from 0 and the other from 1" in result.said and result.verdict == "inconclusive"


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_row_of_empty_cells_is_pointed_out(model, ending):
    frame = BATCH.reindex([*range(10), -1, *range(10, 160)])
    (frame.to_csv if ending == "csv" else frame.to_excel)(f"gap.{ending}", index=False)
    result = predict(f"gap.{ending}")
    assert result.right
    assert "1 empty row(s)" in result.said
    assert " 12. " in result.said


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda text: text + f"Total,{BATCH['b'].sum():.3f}\n", "line 162 seems to be a total"),
        (
            lambda text: text + "{:.3f},{:.3f}\n".format(*BATCH.sum()),
            "line 162 seems to be a total",
        ),
        (lambda text: text.replace("\n", "\ncm,kg\n", 1), "line 2 seems to hold units"),
        (lambda text: text.replace("\n", "\n[-],(m/s)\n", 1), "line 2 seems to hold units"),
        (lambda text: text.replace("\n", "\n-,-\n", 1), "line 2 seems to hold units"),
        (lambda text: text + "\nSource: the 2024 survey\n", "line 163: the text below the table"),
    ],
)
def test_totals_units_and_footnotes_are_left_out(model, change, said):
    edit("batch.csv", change)
    result = predict()
    assert result.right
    assert said in result.said


def test_a_total_is_no_class():
    edit("labelled.csv", lambda text: text + "135.1,134.9,Total\n")
    assert "line 92 seems to be a total" in fit().said
    assert predict().right


def test_labels_that_are_one_number_are_merged_with_a_note():
    save(LABELLED.replace({"ash": "250.0", "birch": "250.00", "cedar": "251"}), "labelled.csv")
    said = fit().said
    assert all(words in said for words in ("'250.0'", "'250.00'", "one class"))


def test_labels_that_look_like_formulas_are_guarded_with_a_note():
    save(LABELLED.replace({"ash": "+ve", "birch": "-ve"}), "labelled.csv")
    fit()
    result = predict()
    assert "apostrophe" in result.said
    assert set(result.rows_out["prediction"]) == {"'+ve", "'-ve", "cedar", "augmented"}
    run("predict", "model", "batch.csv", "-o", "out.parquet")
    assert {"+ve", "-ve"} < set(pd.read_parquet("out.parquet")["prediction"])


def test_categories_that_differ_in_case():
    with_column("allele", ["G", "g"], ["G", "g"])
    assert "'G', 'g' are different values" in fit("--keep-case").said
    assert "'G', 'g' are one value" in fit().said


def test_a_class_that_the_batch_lacks_is_called_by_its_name():
    save(BATCH[TRUTH != "birch"], "batch.csv")
    assert "class 'birch'" in fit().said


def test_labels_that_differ_in_a_mark_are_pointed_out():
    edit("labelled.csv", lambda text: text.replace("ash", "ash.", 5))
    assert "are different classes; is one misspelled" in fit().said


def test_a_row_with_no_number_is_pointed_out(model):
    edit("batch.csv", lambda text: text + "NA,NA\n")
    assert "1 row(s) with no number" in predict().said


def test_a_category_in_another_case_is_no_trait_of_a_group():
    def traits(*spellings):
        with_column("paid", ["true", "false"], spellings)
        groups = answer("scan", "labelled.csv", "batch.csv", "--label", "kind").groups
        return [group["columns"] for group in groups]

    assert traits("TRUE", "FALSE") == traits("true", "false") != []


def test_a_mistyped_name_is_told_before_the_libraries_load():
    script = "import sys; from eulac.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    words = [sys.executable, "-c", script, "scan", "labelled.csv", "bacth.csv"]
    done = subprocess.run(
        words, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": str(ROOT)}
    )
    assert "bacth.csv: No such file" in done.stderr and "numpy" not in done.stdout.split()


def test_a_warning_of_the_fit_names_the_column_and_not_its_position():
    rng = np.random.default_rng(0)
    for name, frame, start in ("first", LABELLED, 0), ("second", BATCH, 2):
        vectors = np.c_[frame[["a", "b"]], start + rng.random(len(frame))]
        frame.drop(columns=["a", "b"]).assign(scores=vectors.tolist()).to_parquet(name)
    assert "Column 'scores' alone tells" in fit("first", "second").said
