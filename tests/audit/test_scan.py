"""An audit goes out to a colleague, and comes back."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import eulac
from eulac._scan.auditing.names import understood
from eulac.cli import main
from tests.cli.weeks import BATCH, COLUMNS, KNOWN, LABELLED, QUIET, refusal, run, trees, write

SCAN = f"scan labelled.csv batch.csv {COLUMNS}"
TRUTH = pd.concat([BATCH, QUIET]).set_index("tag")["kind"]
ROWS = BATCH.drop(columns="kind")
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def scan(batch=ROWS, **options):
    return eulac.scan(LABELLED, batch, label="kind", ignore="tag", **options)


def filled(asked, truth=TRUTH):
    return asked.assign(kind=truth[asked["tag"]].to_numpy())


def fill(name):
    filled(pd.read_csv(name)).to_csv(name, index=False)


@pytest.fixture(scope="module")
def first():
    return scan()


@pytest.fixture(scope="module")
def audit(first):
    return filled(first.draw_audit(50))


@pytest.fixture(scope="module")
def audited(audit):
    return scan(labels=audit)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("labelled.csv", LABELLED, labelled=True)
    write("batch.csv", BATCH)
    write("quiet.csv", QUIET)


def test_the_audit_decides_although_its_labels_teach_the_new_class(files, capsys, audited):
    assert set(run(capsys, f"{SCAN} --audit 50")["labels_needed"]) == {"0.1", "0.05"}
    assert list(pd.read_csv("to_label.csv")) == ["a", "b", "tag", "audit_key", "kind"]
    fill("to_label.csv")
    found = run(capsys, f"{SCAN} --labels to_label.csv --fail-above 0.1 -o out.csv", 3)
    own = found["audit"]
    assert (own["labels"], own["skipped"], list(own["new_classes"])) == (50, 0, ["elm"])
    assert 0.15 < own["interval"][0] < own["new_share"] == 0.25 < own["interval"][1] < 0.35
    assert (found["new_share"], found["interval"]) == (own["new_share"], own["interval"])
    assert (found["verdict"], found["rows"], found["groups"]) == ("new_classes", 160, [])
    assert np.mean(pd.read_csv("out.csv")["prediction"] == BATCH["kind"]) > 0.97
    assert own == audited.to_dict()["audit"]  # the same from Python
    assert str(audited).startswith("New classes: about 25.0% of the rows, by the audit.")


def test_a_class_that_looks_like_a_known_one_is_found_and_a_moved_one_is_cleared():
    disguised = trees(5, oak=120, ash=40, birch=40)
    disguised.loc[disguised.index[disguised["kind"] == "oak"][:40], "kind"] = "fir"
    moved = trees(6, oak=60, ash=60, birch=60, elm=30).replace({"kind": {"elm": "ash"}})
    for batch, verdict, code in (disguised, "new_classes", 3), (moved, "nothing_new", 0):
        rows = batch.drop(columns="kind")
        before = scan(rows)
        asked = filled(before.draw_audit(80), batch.set_index("tag")["kind"])
        after = scan(rows, labels=asked, fail_above=0.05)
        assert before.verdict != verdict
        assert (after.verdict, after.exit_code, after.coverage) == (verdict, code, 0.95)
        assert after.interval[0] <= np.mean(batch["kind"] == "fir") <= after.interval[1]
        assert np.mean(after.answers["prediction"][batch["kind"] == "ash"] == "ash") > 0.95


def test_few_labels_cannot_tell():
    rows = QUIET.drop(columns="kind")
    found = scan(rows, labels=filled(scan(rows).draw_audit(10)), fail_above=0.05)
    assert (found.verdict, found.exit_code) == ("inconclusive", 4)
    assert [doubt.code for doubt in found.doubts] == ["few_labels"]
    more = filled(found.draw_audit(found.audit_size(0.1)))
    assert scan(rows, labels=[filled(scan(rows).draw_audit(10)), more]).verdict == "nothing_new"


def test_nothing_in_the_rows_hints_at_an_answer():
    batch = BATCH.assign(guess="oak", sure=0.5)
    asked = scan(batch, keep_prediction="guess", confidence="sure").draw_audit(100)
    assert list(asked) == ["a", "b", "tag", "audit_key", "kind"]
    assert asked["kind"].isna().all()
    assert (BATCH.loc[asked.index, "tag"] == asked["tag"]).all()
    assert 35 < np.flatnonzero(TRUTH[asked["tag"]] == "elm").mean() < 65


def test_a_second_round_adds_to_the_first(first, audit, audited):
    second = filled(audited.draw_audit(50))
    assert set(second["tag"]).isdisjoint(audit["tag"])
    both = scan(labels=[second, audit]).audit
    assert (both.labels, both.rounds) == (100, 2)
    assert audited.interval[0] < both.interval[0] <= 0.25 <= both.interval[1] < audited.interval[1]
    with pytest.raises(ValueError, match=r"is round 2 of an audit\. Pass round 1"):
        scan(labels=second)
    with pytest.raises(ValueError, match="separate audits"):
        scan(labels=[audit, filled(first.draw_audit(40))])


def test_empty_undecided_and_deleted_rows_are_skipped(audit, audited):
    marks = audit["kind"].mask(np.arange(50) < 8, ["", "?", None, "skip", "N/A"] * 10)
    emptied, deleted = scan(labels=audit.assign(kind=marks)).audit, scan(labels=audit[8:]).audit
    assert emptied == deleted
    assert (deleted.labels, deleted.skipped) == (42, 8)
    assert deleted.interval[0] < audited.interval[0] < audited.interval[1] < deleted.interval[1]


def test_hand_picked_labels_teach_and_stay_out_of_the_interval(audit, audited):
    picked = BATCH[BATCH["kind"] == "oak"][:12].assign(kind="fir")
    for labels in ([audit, picked], pd.concat([audit, picked])):
        found = scan(labels=labels)
        assert found.audit == audited.audit
        assert "fir" in [own.name for own in found.classes]
    assert scan(labels=audit.drop(columns="audit_key")).audit is None


@pytest.mark.parametrize("name", ["semicolons.csv", "book.xlsx", "keys.tsv"])
def test_the_file_survives_a_spreadsheet(files, capsys, audit, audited, name):
    saved = audit.sort_values("a").round(1).assign(remark="seen", kind=audit["kind"].str.title())
    if name == "book.xlsx":
        saved.rename(columns=str.upper).to_excel(name)
    elif name == "keys.tsv":
        saved[["kind", "audit_key"]].to_csv(name, sep="\t", index=False)
    else:
        saved.to_csv(name, sep=";", decimal=",", index=False, encoding="utf-8-sig")
    found = run(capsys, f"{SCAN} --labels {name}")["audit"]
    assert (found["labels"], tuple(found["interval"])) == (50, audited.interval)


def test_another_batchs_audit_and_a_damaged_one_are_refused_with_the_cause(audit):
    broken = audit.assign(audit_key=audit["audit_key"].mask(np.arange(50) == 3, "a1-abc"))
    for batch, labels, cause in (
        (QUIET, audit, "another batch: it was drawn from 160 rows, and there are 120"),
        (trees(9, **KNOWN, elm=40), audit, "another batch.* 50 of its 50 rows are not"),
        (ROWS.sort_values("a"), audit, "has been sorted or edited"),
        (ROWS, broken, "row 4: the audit_key has been changed"),
        (ROWS, [audit, audit.assign(kind="oak")], "give one row different labels"),
    ):
        with pytest.raises(ValueError, match=cause):
            scan(batch, labels=labels)


def test_typed_labels_are_not_overwritten(files, capsys):
    command = f"{SCAN} --audit 20 --to-label-file audit.csv"
    run(capsys, command)
    untouched = Path("audit.csv").read_text()
    assert main(command.split()) == 0
    assert "Fill in the last column of audit.csv" in capsys.readouterr().out
    assert Path("audit.csv").read_text() == untouched
    fill("audit.csv")
    assert "has labels or notes in the column 'kind'" in refusal(capsys, command)
    assert "give one" in refusal(capsys, f"{command} --to-label 5")


def test_labelling_every_row_gives_the_truth(first):
    labels = filled(first.draw_audit(1000)).replace({"kind": {"elm": "augmented"}})
    assert scan(labels=labels).interval == (0.25, 0.25)
    whole = scan(labels=filled(labels))
    assert (whole.interval, whole.answers["prediction"].tolist()) == (
        (0.25, 0.25),
        [*BATCH["kind"]],
    )
    with pytest.raises(ValueError, match="every row already"):
        whole.draw_audit(5)


def test_sampled_batches_are_audited_whole_and_together(files, capsys):
    command = f"scan labelled.csv batch.csv quiet.csv {COLUMNS} --sample 70"
    run(capsys, f"{command} --audit 200")
    assert set(pd.read_csv("to_label.csv")["batch"]) == {"batch.csv", "quiet.csv"}
    fill("to_label.csv")
    found = run(capsys, f"{command} --labels to_label.csv -o out.csv")
    assert (found["audit"]["rows"], found["audit"]["labels"]) == (280, 200)
    assert found["interval"][0] <= 40 / 280 <= found["interval"][1] < found["interval"][0] + 0.04
    assert np.mean(pd.read_csv("out.csv")["prediction"] == TRUTH.to_numpy()) > 0.97


def test_one_file_with_both_kinds_of_row():
    rows = pd.concat([LABELLED, ROWS], ignore_index=True).sample(frac=1, random_state=0)
    asked = eulac.scan(rows, label="kind", ignore="tag").draw_audit(60)
    found = eulac.scan(rows, label="kind", ignore="tag", labels=filled(asked)).audit
    assert found.rows == 160 and 0.15 < found.interval[0] <= 0.25 <= found.interval[1] < 0.35


@pytest.mark.parametrize("kind", [np.array, sparse.csr_matrix])
def test_matrices(kind):
    X, batch = (kind(rows[["a", "b"]].to_numpy()) for rows in (LABELLED, BATCH))
    y, truth = (rows["kind"].map({"oak": 0, "ash": 1, "birch": 2}) for rows in (LABELLED, BATCH))
    asked = eulac.scan(X, batch, label=y.to_numpy()).draw_audit(50)
    assert list(asked) == ["row", "audit_key", "label"] and (asked["row"] == asked.index + 1).all()
    asked["label"] = truth.fillna(7)  # as floats
    found = eulac.scan(X, batch, label=y.to_numpy(), labels=asked).audit
    assert (found.new_share, list(found.new_classes)) == (0.25, ["7"])
    with pytest.raises(ValueError, match="another batch"):
        eulac.scan(X, batch * 1.01, label=y.to_numpy(), labels=asked)


@pytest.mark.extra("anndata")
@pytest.mark.parametrize("name", ["audit.csv", "audit.h5ad"])
def test_cells(files, capsys, name):
    import anndata

    for file, rows in ("known.h5ad", LABELLED), ("cells.h5ad", ROWS):
        cells = rows.drop(columns=["a", "b"]).set_index("tag")
        anndata.AnnData(rows[["a", "b"]].to_numpy(), cells).write_h5ad(file)
    command = "scan known.h5ad cells.h5ad --label kind"
    run(capsys, f"{command} --audit 50 --to-label-file {name}")
    if name == "audit.csv":
        fill(name)
    else:
        asked = anndata.read_h5ad(name)
        asked.obs["kind"] = TRUTH[asked.obs_names].to_numpy()
        asked.write_h5ad(name)
    assert run(capsys, f"{command} --labels {name}")["audit"]["new_share"] == 0.25


def test_a_slip_of_the_hand_is_no_new_class():
    known = {"change_pin", "billing", "007", "gas 5", "type a", "?"}
    typed = {"Change PIN": "change_pin", "biling": "", "7": "007", "?": "?", "unsure": ""}
    typed |= {name: name for name in ("gas 6", "type b", "refund")}
    with pytest.warns(UserWarning, match="'biling' counts as skipped"):
        assert [*understood(np.array([*typed], object), known, False)] == [*typed.values()]
    with pytest.warns(UserWarning, match="counts as a new class"):
        assert [*understood(np.array(["filling"] * 2, object), known, False)] == ["filling"] * 2


def test_a_stored_audit_still_finds_its_rows():
    keys = ["a1-yxrlt7ugxzsje2no6n3d7fs32eiigsi", "a1-h7etxclgd5dq6efozanuxo32pcp7ylri"]
    found = scan(labels=pd.DataFrame({"audit_key": keys, "kind": ["birch", "ash"]})).audit
    assert (found.labels, found.skipped, found.rows) == (2, 1, 160)
