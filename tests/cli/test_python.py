"""``eulac.scan`` gives the command's answer, from whatever holds the rows."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import sparse

import eulac
from tests.cli.weeks import (
    BATCH,
    COLUMNS,
    LABELLED,
    LARGE_BATCH,
    MANY_LABELLED,
    MANY_QUIET,
    refusal,
    run,
)

pytestmark = pytest.mark.usefixtures("weeks")
ROWS = BATCH.drop(columns="kind").set_axis(pd.Index(BATCH["tag"][::-1], name="own"))
IS_ELM = (BATCH["kind"] == "elm").to_numpy()
OPTIONS = {"label": "kind", "ignore": "tag"}


@pytest.fixture(scope="module")
def result():
    return eulac.scan(LABELLED, ROWS, **OPTIONS)


def test_paths_give_the_commands_json_and_rows_and_no_file(capsys):
    before = set(Path().iterdir())
    found = eulac.scan("labelled.csv", Path("batch.csv"), **OPTIONS, fdr=0.2, fail_above=0.05)
    assert set(Path().iterdir()) == before
    printed = run(
        capsys, f"scan labelled.csv batch.csv {COLUMNS} --fdr .2 --fail-above .05 -o o", 3
    )
    assert found.to_dict() == printed | {"files": []}
    pd.testing.assert_frame_equal(found.answers, pd.read_csv("o").iloc[:, 3:], check_dtype=False)


def test_frames_are_answered_on_their_own_index_and_stay_unchanged(result):
    assert ROWS.to_numpy().tolist() == BATCH.drop(columns="kind").to_numpy().tolist()
    assert result.answers.index.identical(ROWS.index)
    assert list(result.answers) == ["prediction", "novelty", "best_known", "group"]
    assert np.mean((ROWS.join(result.answers)["group"] == 0) == IS_ELM) > 0.97
    assert (result.verdict, result.doubts, result.warnings) == ("new_classes", [], [])
    assert json.loads(json.dumps(result.to_dict())) == result.to_dict()
    assert len(repr(result)) < 80
    assert str(result).startswith(result.headline)


def _arrays(convert):
    labelled, batch = (convert(frame[["a", "b"]].to_numpy()) for frame in (LABELLED, BATCH))
    return labelled, batch, {"label": LABELLED["kind"].to_numpy()}


def _polars():
    import polars

    return *(polars.from_pandas(f.reset_index(drop=True)) for f in (LABELLED, ROWS)), OPTIONS


def _cells():
    import anndata

    labelled, batch, given = _arrays(np.float32)
    obs = pd.DataFrame({"kind": given["label"]}, index=LABELLED["tag"].tolist())
    return anndata.AnnData(labelled, obs), anndata.AnnData(batch), {"label": "kind"}


@pytest.mark.parametrize(
    "inputs",
    [
        lambda: (pa.table(LABELLED), pa.table(ROWS.reset_index(drop=True)), OPTIONS),
        lambda: (LABELLED, ROWS, OPTIONS | {"label": LABELLED["kind"]}),
        lambda: _arrays(np.asarray),
        lambda: _arrays(sparse.csr_array),
        lambda: _arrays(np.ndarray.tolist),
        _polars,
        pytest.param(_cells, marks=pytest.mark.extra("anndata")),
    ],
    ids=["arrow", "series", "dense", "sparse", "lists", "polars", "anndata"],
)
def test_every_kind_of_input(inputs):
    labelled, batch, options = inputs()
    answers = eulac.scan(labelled, batch, **options).answers
    assert (
        np.mean(answers["prediction"].to_numpy() == BATCH["kind"].replace("elm", "augmented"))
        > 0.97
    )


def test_a_list_of_batches():
    found = eulac.scan(MANY_LABELLED, [MANY_QUIET.drop(columns="kind"), ROWS], **OPTIONS)
    assert [batch.verdict for batch in found.batches] == ["nothing_new", "new_classes"]
    assert found.answers.index.tolist() == [*MANY_QUIET.index, *ROWS.index]
    asked = found.to_label(30)
    assert asked["tag"].tolist() == pd.concat([MANY_QUIET, ROWS])["tag"][asked.index].tolist()
    assert found.answers["batch"].tolist() == ["batch 1"] * 210 + ["batch 2"] * 160


def test_a_round_of_labelling():
    rows = LARGE_BATCH.drop(columns="kind")[::-1]
    asked = eulac.scan(MANY_LABELLED, rows, **OPTIONS).to_label(20)
    assert asked["kind"].isna().all()
    assert asked["tag"].equals(rows["tag"][asked.index])
    asked["kind"] = asked["tag"].map(LARGE_BATCH.set_index("tag")["kind"])
    again = eulac.scan(MANY_LABELLED, rows, **OPTIONS, labels=asked)
    assert (again.verdict, again.rows) == ("nothing_new", 260)
    assert np.mean(again.answers["prediction"].to_numpy() == LARGE_BATCH["kind"][::-1]) > 0.97


def test_the_model_and_the_page(result):
    result.save("model")
    assert eulac.load("model").predict(ROWS).tolist() == result.answers["prediction"].tolist()
    for _ in range(2):
        result.to_html("page.html")
    assert result.headline in Path("page.html").read_text()
    for write in result.save, result.to_html:
        with pytest.raises(ValueError, match="not replaced"):
            write("quiet.csv")


@pytest.mark.parametrize("way", ["column", "matrices"])
def test_text_beside_own_vectors_only_describes(way):
    """Each file has its own greeting, so as a feature the text would make every row new."""
    frames, matrices = [], []
    for frame, greeting in (LABELLED, "hello there"), (BATCH, "good morning"):
        matrices.append(frame[["a", "b"]].to_numpy())
        notes = [
            f"{greeting} <b>{kind}wood</b> $1 {tag}" for kind, tag in frame[["kind", "tag"]].values
        ]
        frames.append(pd.DataFrame({"note": notes, "own": list(matrices[-1])}))
    frames = frames if way == "column" else [frame[["note"]] for frame in frames]
    vectors = "own" if way == "column" else matrices
    found = eulac.scan(*frames, label=LABELLED["kind"], text="note", vectors=vectors)
    assert found.model.estimator.n_features_in_ == 2
    assert np.mean((found.answers["group"] == 0) == IS_ELM) > 0.97
    assert "elmwood" in found.groups[0].words[0]
    assert "elmwood" in found.groups[0].examples[0].text
    shown = found._repr_html_()
    assert "&lt;b&gt;elmwood" in shown
    assert found.headline in shown


def test_bad_input_raises_what_the_command_prints(capsys):
    with pytest.raises(ValueError, match="no column 'sort'") as raised:
        eulac.scan("labelled.csv", "batch.csv", label="sort")
    assert str(raised.value) in refusal(capsys, "scan labelled.csv batch.csv --label sort")
    for options, cause in (
        ({"label": ["oak", "ash"]}, "2 labels for 120 rows"),
        ({"labels": BATCH["kind"][:9]}, "which rows its labels are for"),
        ({"fdr": 5}, "fdr must be"),
        ({"show": "email"}, "no column 'email'"),
        ({"vectors": np.ones((120, 2))}, "a matrix for each"),
    ):
        with pytest.raises(ValueError, match=cause):
            eulac.scan(LABELLED, ROWS, **OPTIONS | options)


def test_warnings_are_raised_and_kept():
    with pytest.warns(UserWarning, match="are not used"):
        assert "are not used" in eulac.scan(LABELLED, BATCH, **OPTIONS).warnings[0]
