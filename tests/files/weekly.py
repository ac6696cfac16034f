"""Three known clusters: 90 labelled rows, and 160 unlabelled of which 40 are a fourth cluster."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from eulac.cli import main

CENTRES = np.array([[1.3, 1.3], [1.9, 1.3], [1.3, 1.9], [1.9, 1.9]])
KINDS = np.array(["ash", "birch", "cedar", "augmented"], object)


def _rows(each, kinds, seed):
    rng = np.random.default_rng(seed)
    codes = rng.permutation(np.repeat(range(kinds), each))
    values = (CENTRES[codes] + 0.03 * rng.normal(size=(len(codes), 2))).round(3)
    return pd.DataFrame(values, columns=["a", "b"]), KINDS[codes]


LABELLED, LABELS = _rows(30, 3, 0)
LABELLED["kind"] = LABELS
BATCH, TRUTH = _rows(40, 4, 1)
FORTY = pytest.approx(40, abs=9)  # the share is an estimate; a misread gives 0, or 70 and more


def is_right(predictions, truth=TRUTH):
    return len(predictions) == len(truth) and np.mean(predictions == truth) > 0.92


def save(frame, name, **options):
    frame.to_csv(name, **{"index": False, "lineterminator": "\n"} | options)
    return name


def edit(name, change):
    Path(name).write_bytes(change(Path(name).read_bytes().decode()).encode())


def run(*words):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        code = main([*map(str, words)])
    return SimpleNamespace(code=code, out=out.getvalue(), err=err.getvalue())


def answer(*words):
    result = run(*words, "--json")
    assert result.code == 0, result.err
    return SimpleNamespace(**json.loads(result.out), said=result.err)


def refusal(*words):
    result = run(*words)
    assert result.code == 1
    (line,) = result.err.splitlines()
    return line


def fit(*words, label="kind"):
    """Of labelled.csv and batch.csv, unless the words start with other files."""
    files = () if words and not words[0].startswith("-") else ("labelled.csv", "batch.csv")
    return answer("fit", *files, *words, *["--label", label] * bool(label), "-o", "model")


def predict(data="batch.csv", *words, model="model"):
    result = answer("predict", model, data, *words, "-o", "out.csv")
    result.rows_out = pd.read_csv("out.csv", dtype=str, keep_default_na=False)
    result.right = is_right(result.rows_out["prediction"])
    return result
