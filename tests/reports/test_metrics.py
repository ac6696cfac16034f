from itertools import permutations

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score, roc_curve

from eulac import metrics


@pytest.mark.parametrize(
    ("y_true", "y_pred", "score"),
    [
        (np.array([0, 1, -1], object), [0.0, 1.0, -1.0], 1),
        ([0.0, 1.0, -1.0], np.array([0, True, -1], object), 1),
        (np.array(["a", "b", -1], object), ["a", "b", "-1"], 1),
        (np.array(["a", "b", -1], object), ["a", "b", "-1.0"], 1),
        (["0", "1", "-1"], [0.0, 1.0, -1.0], 1),
        (["True", "False"], np.array([True, False]), 1),
        (np.array(["a", None, np.nan], object), np.array(["a", None, float("nan")], object), 1),
        (["7", "007"], ["007", "7"], 0),
        (np.array([2**53, 2**53 + 1], object), [2**53 + 1, 2**53], 0),
    ],
)
def test_macro_f1_compares_labels_by_value(y_true, y_pred, score):
    assert metrics.macro_f1(y_true, y_pred) == score


@pytest.fixture(params=range(5))
def ranked(request):
    rng = np.random.default_rng(request.param)
    is_new = rng.random(200) < 0.3
    return is_new, np.round(rng.normal(is_new * 1.5), 1), rng.random(200) < 0.8  # with ties


def test_fpr_is_a_point_of_the_roc_curve(ranked):
    is_new, novelty, _ = ranked
    false, true, _ = roc_curve(~is_new, -novelty, drop_intermediate=False)
    assert metrics.fpr_at_95(is_new, novelty) == pytest.approx(false[true >= 0.95][0])


def test_oscr_is_the_area_under_its_curve(ranked):
    is_new, novelty, correct = ranked
    passes = novelty <= np.append(-np.inf, np.unique(novelty))[:, None]
    area = np.trapezoid((passes & correct)[:, ~is_new].mean(1), passes[:, is_new].mean(1))
    assert metrics.oscr(is_new, novelty, correct) == pytest.approx(area)
    assert metrics.oscr(is_new, novelty, ~is_new) == pytest.approx(roc_auc_score(is_new, novelty))


@pytest.mark.parametrize("is_new", [[False, False], [0, -1], [0, 2]])
def test_rankings_need_rows_of_both_kinds(is_new):
    with pytest.raises(ValueError, match="is_new"):
        metrics.fpr_at_95(is_new, [0.1, 0.2])


@pytest.mark.parametrize("seed", range(5))
def test_the_matching_is_the_best_of_all(seed):
    classes, groups = np.random.default_rng(seed).integers([[3], [5]], size=(2, 40))
    best = max(np.mean(np.array(order)[groups] == classes) for order in permutations(range(5)))
    assert metrics.matched_accuracy(classes, groups) == pytest.approx(best)


def test_calibration_error_weighs_bins_by_their_rows():
    correct, confidence = [1, 1, 1, 0, 1], [1.0, 1.0, 1.0, 1.0, 0.5]
    assert metrics.calibration_error(correct, confidence) == pytest.approx(0.8 * 0.25 + 0.2 * 0.5)
