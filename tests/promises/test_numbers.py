"""The splits and the trials that release 0.1.0 published; Refined EULAC's are today's."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest
import yaml
from sklearn.metrics import roc_auc_score

from eulac.metrics import macro_f1
from eulac.toolkit import build
from tests.problems import (
    ROOT,
    Design,
    bundled,
    draw_split,
    fit_and_predict,
    scale_to_unit,
    torch_if,
)

STORED = Path(__file__).parent / "stored"
FILES = {
    "segment": ["segment/segment.dat"],
    "pendigits": ["pendigits/pendigits.tra", "pendigits/pendigits.tes"],
}
# Sums in single precision depend on the processor. For Refined EULAC this allows for a few rows.
TOLERANCES = {"Refined EULAC": 0.004, "Refined EULAC (prior shift)": 0.004, "NRPR": 0.03}


def stored(name):
    return json.loads((STORED / name).read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", stored("splits.json"), ids=lambda case: str(case["arguments"]))
def test_row_numbers(case):
    y = np.repeat(np.arange(6), [900, 800, 700, 400, 60, 3])
    split = draw_split(y, Design(**case["design"]), *case["arguments"])
    assert split.known.tolist() == case["known"]
    for part in "labelled", "unlabelled", "test":
        rows = getattr(split, part)
        digest = hashlib.sha256(rows.astype("<i8").tobytes()).hexdigest()[:12]
        assert [len(rows), *rows[:3], digest] == case[part]


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(case, id=case["method"], marks=torch_if(case["method"] == "NRPR"))
        for case in stored("trials.json")
    ],
)
@pytest.mark.filterwarnings("ignore::eulac.AssumptionWarning")
def test_the_first_published_trial(case):
    X, classes = map(np.concatenate, zip(*map(bundled, FILES[case["dataset"]]), strict=True))
    split = draw_split(classes, Design(**case["design"]), 0, case["dataset"], 0, 0)
    rows, labelled = np.r_[split.labelled, split.unlabelled], len(split.labelled)
    (train, test), y = scale_to_unit(X[rows], X[split.test]), split.codes(classes[rows])
    config = yaml.safe_load((ROOT / "config.yaml").read_text(encoding="utf-8"))
    entry = config["methods"][case["method"]]
    if "theta" in entry.get("given", []):
        entry["params"] = {"theta": np.mean(y[labelled:] >= 0)}
    if "labels" not in entry.get("given", []):
        y[labelled:] = -1

    found, arrays = fit_and_predict(build(entry, case["seed"]), train, y, test)
    if arrays:
        truth = split.codes(classes[split.test])
        found["macro_f1"] = macro_f1(truth, arrays["predictions"])
        found["auc"] = roc_auc_score(truth < 0, arrays["novelty"])
    tolerance = TOLERANCES.get(case["method"], 2e-5)
    assert {key: found[key] for key in case["scores"]} == pytest.approx(
        case["scores"], abs=tolerance
    )
