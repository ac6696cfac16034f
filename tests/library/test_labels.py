import numpy as np
import pandas as pd
import pytest

from eulac import EULAC
from tests.problems import blobs

X, Y, TEST, TRUTH = blobs()
NAMES = np.array(["cat", "dog", "eel", "-1"])
MIXED = [-1 if code < 0 else str(NAMES[code]) for code in Y]


def fit(y, **params):
    return EULAC(0.75, lam=1e-3, gamma=10, **params).fit(X, y)


@pytest.mark.parametrize(
    "y",
    [
        MIXED,
        [-1.0 if label == -1 else label for label in MIXED],
        NAMES[Y].tolist(),
        np.array(MIXED, dtype=object),
        pd.Categorical(MIXED),
        pd.Series(NAMES[Y], dtype="category"),
        pd.Series(NAMES[Y], dtype="string"),
    ],
)
def test_the_marker_never_becomes_a_string_class(y):
    model = fit(y)
    assert model.classes_.tolist() == NAMES.tolist()
    assert model.predict(TEST).tolist() == NAMES[fit(Y).predict(TEST)].tolist()


@pytest.mark.parametrize(
    ("y", "params", "classes"),
    [
        (np.where(Y < 0, 9, Y - 1), {"unlabelled": 9, "augmented_label": 9}, [-1, 0, 1, 9]),
        (np.where(Y < 0, np.nan, Y), {"unlabelled": np.nan}, [0, 1, 2, -1]),
        (pd.Series(Y, dtype="Int64").mask(Y < 0), {"unlabelled": None}, [0, 1, 2, -1]),
        (np.where(Y < 0, None, NAMES[Y]), {"unlabelled": None}, NAMES.tolist()),
        (Y.astype(np.uint8), {"unlabelled": 255}, [0, 1, 2, -1]),
        (Y, {"augmented_label": "new"}, [0, 1, 2, "new"]),
    ],
)
def test_other_markers(y, params, classes):
    assert fit(y, **params).classes_.tolist() == classes


@pytest.mark.parametrize(
    ("y", "params", "cause"),
    [
        (abs(Y), {}, "no unlabelled row"),
        (0 * Y - 1, {}, "no labelled row"),
        (Y.astype(np.uint8), {}, "unsigned"),
        (Y.astype(np.uint64), {}, "unsigned"),
        (np.where(Y == 0, np.nan, Y), {}, "NaN"),
        (np.where(Y < 0, Y, Y + 0.5), {}, "continuous"),
        (np.array([7, *MIXED[1:]], dtype=object), {}, "mixes strings and numbers"),
        (Y, {"augmented_label": 2}, "also a known class"),
        (Y[1:], {}, "inconsistent numbers"),
    ],
)
def test_bad_labels_name_the_cause(y, params, cause):
    with pytest.raises(ValueError, match=cause):
        fit(y, **params)
