"""Small problems with known answers."""

import gzip
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from eulac.benchmark.splits import Design, draw_split, scale_to_unit
from eulac.toolkit._outputs import checked_fit, outputs, scoring_once

ROOT = Path(__file__).parents[1]
CENTRES = np.array([[0.2, 0.2], [0.8, 0.2], [0.2, 0.8], [0.8, 0.8]])


class Problem(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    test: np.ndarray
    truth: np.ndarray


def blobs(labelled=90, unlabelled=160, known=3, spread=0.05, seed=0, shares=None):
    """Four round clusters. The last ones are augmented, and by default all are equally large."""
    rng = np.random.default_rng(seed)

    def draw(classes):
        return CENTRES[classes] + spread * rng.standard_normal((len(classes), 2))

    y, test = np.arange(labelled) % known, np.arange(400) % 4
    hidden = np.arange(unlabelled) % 4 if shares is None else rng.choice(4, unlabelled, p=shares)
    X = np.vstack([draw(y), draw(hidden)])
    return Problem(
        X, np.append(y, np.full(unlabelled, -1)), draw(test), np.where(test < known, test, -1)
    )


@cache
def bundled(name):
    table = np.loadtxt(
        gzip.decompress((ROOT / "data/bundled" / f"{name}.gz").read_bytes())
        .replace(b",", b" ")
        .splitlines()
    )
    return table[:, :-1], np.unique(table[:, -1], return_inverse=True)[1]


def real(name="pendigits/pendigits.tra", configuration=0, **design):
    X, y = bundled(name)
    split = draw_split(y, Design(**design), 99, name, configuration, 0)
    train, test = scale_to_unit(X[np.r_[split.labelled, split.unlabelled]], X[split.test])
    labels = np.r_[split.codes(y[split.labelled]), [-1] * len(split.unlabelled)]
    return Problem(train, labels, test, split.codes(y[split.test]))


def fit_and_predict(model, train, y, test):
    checked_fit(model, train, y)
    with scoring_once(model):
        return outputs(model, y, test)


def from_fixture(block):
    """X, y and the test rows of a fixture's input."""
    labelled, unlabelled = block["x_labelled"], block.get("x_unlabelled", [])
    y = np.r_[block.get("y_labelled", [0] * len(labelled)), [-1] * len(unlabelled)].astype(int)
    scale = block["divide_by"]
    return np.array(labelled + unlabelled) / scale, y, np.array(block.get("x_test", [])) / scale


def torch_if(needed):
    """The marks of a test case that may need PyTorch."""
    return [pytest.mark.extra("torch")] if needed else []
