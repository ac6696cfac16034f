import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import eulac
from eulac._scan import difference
from eulac.cli import main
from tests.cli.weeks import BATCH, COLUMNS, KNOWN, refusal, run, trees, write

pytestmark = pytest.mark.usefixtures("weeks")
SCAN = f"scan labelled.csv batch.csv {COLUMNS}"
IS_ELM = (BATCH["kind"] == "elm").to_numpy()


def test_a_new_class_is_measured_described_and_written(capsys):
    found = run(capsys, f"{SCAN} -o out.csv --show tag --fail-above 0.05", code=3)
    assert (found["verdict"], found["drift"]["detected"]) == ("new_classes", False)
    assert found["warnings"] == []
    assert found["new_share"] == pytest.approx(0.25, abs=0.03)
    assert found["interval"][0] < 0.25 < found["interval"][1]
    (group,) = found["groups"]
    means = {column["name"]: column["value"] for column in group["columns"]}
    assert means == pytest.approx(BATCH[IS_ELM][["a", "b"]].mean().to_dict(), abs=0.3)
    for example in group["examples"]:
        row = BATCH.iloc[example["line"] - 2]
        assert (row["kind"], row["tag"]) == ("elm", example["cells"]["tag"])

    out = pd.read_csv("out.csv")
    assert list(out) == ["a", "b", "tag", "prediction", "novelty", "best_known", "group"]
    assert out["tag"].tolist() == BATCH["tag"].tolist()
    assert np.mean(out["prediction"] == BATCH["kind"].replace("elm", "augmented")) > 0.97
    assert np.array_equal(out["novelty"] > 0, out["prediction"] == "augmented")
    assert np.sum(out["group"] == 0) == group["size"]
    assert set(out["best_known"]) == set(KNOWN)


def test_a_quiet_batch(capsys, ample):
    assert main(f"scan labelled.csv quiet.csv {COLUMNS} --fail-above 0".split()) == 0
    out, err = capsys.readouterr()
    assert out.startswith("Nothing new.")
    assert not err


def test_fail_above_looks_at_the_interval_not_the_estimate(capsys):
    found = run(capsys, f"{SCAN} --fail-above 22%", code=4)
    assert found["interval"][0] < 0.22 < found["new_share"]


def test_rows_on_standard_output_come_alone(capsys):
    assert main(f"{SCAN} -o -".split()) == 0
    out, err = capsys.readouterr()
    assert len(pd.read_csv(io.StringIO(out))) == len(BATCH)
    assert err.startswith("New classes")
    assert "standard output" in refusal(capsys, f"{SCAN} -o - --json")


def test_flags_and_the_users_own_predictions(capsys):
    write("labelled.csv", trees(0, oak=150, ash=150, birch=150), labelled=True)
    write("batch.csv", BATCH.assign(mine="007"))
    found = run(capsys, f"{SCAN} -o out.csv --fdr 0.1 --keep-prediction mine")
    out = pd.read_csv("out.csv", dtype={"prediction": str})
    assert np.mean(out["prediction"] == np.where(IS_ELM, "augmented", "007")) > 0.97
    assert out["flagged"][IS_ELM].mean() > 0.9
    assert out["flagged"][~IS_ELM].sum() < 12
    assert out["p_value"][out["flagged"]].max() <= out["p_value"][~out["flagged"]].min()
    assert found["flags"]["flagged"] == out["flagged"].sum()
    assert "no column 'yours'" in refusal(capsys, f"{SCAN} --keep-prediction yours")


def test_groups_are_matched_between_batches(capsys, ample):
    write("later.csv", trees(3, **KNOWN, elm=25, yew=45)[["tag", "b", "a", "kind"]])
    found = run(capsys, f"scan labelled.csv quiet.csv batch.csv {COLUMNS} later.csv -o out.csv")
    verdicts, shares, sizes = (
        [batch[key] for batch in found["batches"]]
        for key in ("verdict", "new_share", "group_sizes")
    )
    assert verdicts == ["nothing_new", "new_classes", "new_classes"]
    assert shares == pytest.approx([0, 40 / 160, 70 / 190], abs=0.04)
    assert np.abs(np.subtract(sizes, [[0, 0], [40, 0], [25, 45]])).max() <= 3
    out = pd.read_csv("out.csv")
    assert out["batch"].value_counts(sort=False).tolist() == [210, 160, 190]
    assert out["a"][out["group"] == 1].max() < 0


def test_text_beside_a_number(capsys):
    topics = {
        "oak": "card lost stolen missing wallet",
        "ash": "transfer pending slow arrive bank",
        "birch": "fee charged extra cost why",
        "elm": "passcode forgot reset locked login",
    }
    rng = np.random.default_rng(0)
    for name, frame in ("labelled.csv", trees(0, **KNOWN)), ("batch.csv", BATCH):
        notes = [" ".join(rng.choice(topics[kind].split(), 4, False)) for kind in frame["kind"]]
        write(name, frame.drop(columns="b").assign(note=notes), name == "labelled.csv")
    found = run(capsys, f"{SCAN} --text note --embedder tfidf --model model")
    group, elm = found["groups"][0], set(topics["elm"].split())
    assert len(group["words"]) >= 4
    assert {*group["words"], *group["examples"][0]["text"].split()} <= elm
    rows = pd.DataFrame({"a": [9, 0], "note": ["I forgot my passcode, reset login", topics["oak"]]})
    assert eulac.load("model").predict(rows).tolist() == ["augmented", "oak"]


def test_predict_warns_of_a_batch_that_the_model_has_not_seen(capsys):
    run(capsys, f"fit labelled.csv quiet.csv {COLUMNS} -o model")
    write("alike.csv", trees(4, **KNOWN))
    assert run(capsys, "predict model alike.csv -o out.csv")["warnings"] == []
    found = run(capsys, "predict model batch.csv -o out.csv --groups")
    assert found["differs"]
    assert "eulac scan" in found["warnings"][-1]
    assert list(pd.read_csv("out.csv"))[-2:] == ["best_known", "group"]


def test_samples_that_are_alike_are_not_said_to_differ():
    rng = np.random.default_rng(0)
    for draw in rng.normal, lambda size: rng.integers(2, size=size):  # the second is all ties
        assert (
            sum(difference.differs(draw(size=(90, 3)), draw(size=(40, 3))) for _ in range(50)) < 2
        )
    before, now = rng.normal(size=(2, 400, 3))
    now[:25] += 5
    assert difference.differs(before, now)


def test_a_model_of_the_command_takes_a_raw_data_frame(capsys):
    run(capsys, f"{SCAN} --model model -o out.csv")
    model, out = eulac.load("model"), pd.read_csv("out.csv")
    rows = BATCH.rename(columns={"a": "A"}).iloc[:, ::-1].set_axis(BATCH["tag"])
    assert model.predict(rows).tolist() == out["prediction"].tolist()
    assert model.novelty_score(rows) == pytest.approx(out["novelty"], abs=1e-5)
    assert model.annotate(rows)["group"].tolist() == out["group"].tolist()
    assert len(model.predict(rows[:0])) == 0
    with pytest.raises(ValueError, match="no column 'b'"):
        model.predict(rows.drop(columns="b"))


def test_a_column_of_the_batch_is_never_replaced(capsys):
    write("batch.csv", BATCH.assign(prediction="mine"))
    assert "'eulac_prediction'" in run(capsys, f"{SCAN} -o out.csv")["warnings"][0]
    assert set(pd.read_csv("out.csv")["prediction"]) == {"mine"}
    assert "overwrite" in refusal(capsys, f"{SCAN} --report batch.csv")
    assert len(Path("batch.csv").read_text().splitlines()) == len(BATCH) + 1
