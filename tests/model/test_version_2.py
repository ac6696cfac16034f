"""Models that release 0.2.0 wrote, beside its answers and all that it knew of them."""

import dataclasses
import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import eulac
from eulac.cli import main

STORED = Path(__file__).with_name("stored") / "version2"
EXPECTED = json.loads((STORED / "expected.json").read_text())
FORMS = {
    "array": np.asarray,
    "frame": lambda rows: pd.DataFrame(rows, columns=[*"abc"]),
    "sparse": lambda rows: sparse.csr_matrix(np.pad(rows, [(0, 0), (0, 70)])),
}


def assert_holds(got, wanted, where):
    """A later release may add to what was stored, but not lose or change any of it."""
    if isinstance(wanted, dict):
        got = dataclasses.asdict(got) if dataclasses.is_dataclass(got) else got
        assert isinstance(got, Mapping), where
        for key, value in wanted.items():
            assert_holds(got[key], value, f"{where}.{key}")
    elif isinstance(wanted, list):
        assert len(got) == len(wanted), where
        for at, (item, value) in enumerate(zip(got, wanted, strict=True)):
            assert_holds(item, value, f"{where}.{at}")
    elif isinstance(wanted, float):
        assert got == pytest.approx(wanted, abs=1e-4, nan_ok=True), where
    else:
        assert got == wanted, where


@pytest.mark.filterwarnings("ignore::eulac._tables.InputWarning")
@pytest.mark.parametrize("again", [False, True], ids=["as stored", "saved again"])
@pytest.mark.parametrize("name", EXPECTED)
def test_it_opens_whole(name, again, tmp_path):
    wanted, model = EXPECTED[name], eulac.load(STORED / f"{name}.model")
    if again:
        eulac.save(model, tmp_path / "model")
        model = eulac.load(tmp_path / "model")
    if wanted["form"] == "table":
        answers = model.annotate(pd.read_csv(STORED / "rows.csv")).to_dict("list")
        assert (model.reference.rows, len(model.reference.sample)) == (100, 100)
        model = model.estimator
    else:
        rows = FORMS[wanted["form"]](wanted["rows"])
        answers = {method: getattr(model, method)(rows) for method in wanted["answers"]}
    assert_holds(answers, wanted["answers"], "answers")
    for fact, value in wanted["facts"].items():
        assert_holds(model.suggest(5) if fact == "suggested" else getattr(model, fact), value, fact)


def test_the_samples_cover_groups_and_drift():
    facts = {name: stored["facts"] for name, stored in EXPECTED.items()}
    assert facts["scan"]["n_new_"] > 1 and facts["finder"]["n_new_"] > 1
    assert facts["refined-drift"]["drift_"]["moved"] and facts["finder-drift"]["drift_"]["moved"]


def test_parameters_are_kept():
    assert eulac.load(STORED / "eulac.model").theta.random_state == 5
    assert eulac.load(STORED / "eulac-sparse.model").prior_shift
    assert eulac.load(STORED / "refined.model").unlabelled == "?"
    assert eulac.load(STORED / "refined-sparse.model").theta == {0: 0.2, 1: 0.2, 2: 0.2}


@pytest.mark.parametrize("name", ["scan", "scan-text", "fit-eulac"])
def test_the_command_answers_as_it_did(name, tmp_path):
    model, rows, output = STORED / f"{name}.model", STORED / "rows.csv", tmp_path / "out.csv"
    assert main(["predict", str(model), str(rows), "-o", str(output)]) == 0
    wanted = {key: EXPECTED[name]["answers"][key] for key in ("prediction", "novelty")}
    assert_holds(pd.read_csv(output).to_dict("list"), wanted, "answers")
