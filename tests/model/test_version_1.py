"""Models that release 0.1.0 wrote, beside the answers that it gave."""

from pathlib import Path

import pandas as pd
import pytest

import eulac
from eulac.cli import main

STORED = Path(__file__).with_name("stored")
FILES = {"": ("rows.csv", "rows.csv"), "-sparse": ("sparse-rows.txt", "sparse-answers.csv")}


def assert_answers(got, answers, method):
    wanted = pd.read_csv(STORED / answers, dtype=str)
    assert got["prediction"].tolist() == wanted[f"{method}_prediction"].tolist()
    assert got["novelty"].astype(float).tolist() == pytest.approx(
        wanted[f"{method}_novelty"].astype(float), abs=1e-5
    )


@pytest.mark.parametrize("storage", FILES)
@pytest.mark.parametrize("method", ["refined", "eulac"])
def test_the_command_answers_as_it_did(method, storage, tmp_path):
    (rows, answers), old = FILES[storage], STORED / f"{method}{storage}-1.model"
    eulac.save(eulac.load(old), tmp_path / "saved again")
    for model in old, tmp_path / "saved again":
        assert main(["predict", str(model), str(STORED / rows), "-o", str(tmp_path / "out")]) == 0
        assert_answers(pd.read_csv(tmp_path / "out", dtype=str), answers, method)


@pytest.mark.parametrize("method", ["refined", "eulac"])
def test_they_take_a_data_frame(method):
    model = eulac.load(STORED / f"{method}-1.model")
    assert_answers(model.annotate(pd.read_csv(STORED / "rows.csv")), "rows.csv", method)
