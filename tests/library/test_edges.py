"""The library as a first-time user meets it: labels, imports, failed fits and odd machines."""

import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import baselines
import eulac
from eulac import EULAC, AssumptionWarning
from eulac.metrics import macro_f1
from eulac.theta import BBE, KM, TailRatio
from tests.problems import ROOT, blobs, real, torch_if

X, Y, TEST, TRUTH = blobs()
NAMES = np.array(["a", "b", "c", -1], object)
# They judge the rows of the fit, and name no class.
JUDGES = ("AdaDetect", "ConformalIForest", "BBSD", "DomainClassifier", "IsolationForestAlarm")
CLASSIFIERS = [
    pytest.param(name, marks=torch_if(name in ("DeepEULAC", "SoftmaxThreshold")))
    for name in [*baselines.__all__, "EULAC", "RefinedEULAC", "DeepEULAC"]
    if name[0].isupper() and name not in JUDGES
]


def classifier(name):
    if name == "DeepEULAC":
        return eulac.deep.DeepEULAC
    return getattr(eulac if name in ("EULAC", "RefinedEULAC") else baselines, name)


def run(code):
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("y", "params"),
    [
        (NAMES[Y], {}),
        (pd.Categorical(NAMES[Y]), {}),
        (Y, {}),
        (Y.astype(float), {"augmented_label": np.nan}),
        (Y, {"augmented_label": "new"}),
        (NAMES[Y], {"augmented_label": None}),
        (NAMES[Y], {"augmented_label": 0.5}),
    ],
)
def test_is_new_whatever_the_labels(y, params):
    model = make_pipeline(StandardScaler(), EULAC(0.75, lam=1e-3, gamma=1, **params)).fit(X, y)
    new = eulac.is_new(model, TEST)
    assert np.mean(new == (TRUTH < 0)) > 0.95
    assert np.array_equal(new, eulac.novelty_score(model, TEST) > 0)
    assert np.array_equal(new, model[-1].is_new(model[0].transform(TEST)))


@pytest.mark.parametrize(
    "predicted",
    [
        [0.0, 1.0, -1.0],
        ["0", "1", "-1"],
        ["0.0", "1.0", "-1.0"],
        pd.Series([0, 1, -1], dtype="Int64"),
    ],
)
@pytest.mark.parametrize("kind", [object, int, float])
def test_macro_f1_sees_through_the_labels_type(kind, predicted):
    assert macro_f1(np.array([0, 1, -1], kind), predicted) == 1


def test_macro_f1_keeps_different_texts_apart():
    assert macro_f1(["007", "7"], ["7", "007"]) == 0


def test_subpackages_need_no_import_of_their_own():
    run("import eulac; eulac.toolkit.DeclinedError, eulac.theta.KM, eulac.baselines.OSNN")


def test_estimators_load_nothing_of_the_suite_or_the_command():
    run(
        "import sys, eulac; assert 'numpy' not in sys.modules;"
        "eulac.EULAC, eulac.RefinedEULAC, eulac.theta.KM, eulac.metrics.macro_f1;"
        "heavy = 'eulac.benchmark eulac.cli matplotlib snakemake torch numba'.split();"
        "assert not set(heavy) & set(sys.modules), set(heavy) & set(sys.modules)"
    )


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_every_method_takes_the_common_arguments(name):
    common = {"unlabelled": "?", "augmented_label": "new", "random_state": 3}
    assert common.items() <= classifier(name)(**common).get_params().items()


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_failed_fit_leaves_the_method_unfitted(name):
    model = classifier(name)()
    with pytest.raises(ValueError, match="no labelled row"):
        model.fit(X, 0 * Y - 1)
    for member in "predict", "decision_function", "novelty_score", "predict_proba":
        if hasattr(model, member):
            with pytest.raises(NotFittedError):
                getattr(model, member)(TEST)
    with pytest.raises(NotFittedError):
        model.score(X, Y)


def test_a_failed_refit_does_not_answer_with_half_of_each_fit():
    model = EULAC(0.75).fit(X, Y)
    with pytest.raises(ValueError, match="theta"):
        model.set_params(theta=2).fit(X, np.minimum(Y, 1))
    with pytest.raises(NotFittedError):
        model.predict(TEST)


@pytest.mark.parametrize("loss", ["logistic", "squared"])
@pytest.mark.parametrize("n_components", [None, 60])
def test_probabilities_agree_with_predictions_when_theta_is_too_high(loss, n_components):
    X, y, test, _ = blobs(spread=0.2, shares=[0.1, 0.1, 0.1, 0.7])
    model = EULAC(1.0, loss, lam=1e-4, gamma=1, n_components=n_components, random_state=0)
    probabilities = model.fit(X, y).predict_proba(test)
    assert np.array_equal(model.classes_[probabilities.argmax(axis=1)], model.predict(test))
    assert probabilities.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    "estimator", [KM(), KM("km2"), KM(on="scores"), BBE(), TailRatio()], ids=repr
)
@pytest.mark.parametrize("configuration", range(2))
def test_with_no_new_class_theta_is_high_or_doubted(estimator, configuration):
    X, y, *_ = real(configuration=configuration, labelled=200, unlabelled=300, theta=1.0)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        theta = estimator.set_params(random_state=0).fit(X, y).theta_
    assert theta >= 0.8 or "there may be no new class" in "".join(str(w.message) for w in caught)


@pytest.mark.parametrize("on", ["features", "scores"])
@pytest.mark.filterwarnings("error")
def test_km_does_not_doubt_a_new_class(on):
    assert KM(on=on, random_state=0).fit(*real(labelled=200, unlabelled=300)[:2]).theta_ < 0.7


def test_pac_iforest_says_when_it_rejects_most_known_rows():
    X, y, *_ = real(labelled=200, unlabelled=300, theta=1.0)
    with pytest.warns(AssumptionWarning, match=r"rejects \d+% of the known rows"):
        baselines.PACIForest(trees=100, random_state=0).fit(X, y)


def test_compiled_code_needs_no_folder_for_its_cache():
    run(
        "from numba.core.caching import CacheImpl; CacheImpl._locator_classes.clear();"
        "import baselines, eulac; baselines.LACForest, baselines.PACIForest, baselines.LACUSVM;"
        "baselines.EVM; model = eulac.EULAC(0.5, 'double_hinge', lam=0.01, gamma=1);"
        "assert model.fit([[0], [0], [3]], [0, -1, -1]).predict([[0], [3]]).tolist() == [0, -1]"
    )


def hashed(rows, width=10**10):
    """The columns, far apart in a sparse matrix."""
    places = np.tile([7, width - 1, 10**6][: rows.shape[1]], len(rows))
    starts = np.arange(0, rows.size + 1, rows.shape[1])
    return sparse.csr_array((rows.ravel(), places, starts), (len(rows), width))


@pytest.mark.parametrize("name", ["EULAC", "RefinedEULAC", "OSNN"])
def test_only_the_sparse_columns_in_use_count(name):
    model = classifier(name)(random_state=0).fit(hashed(X), Y)
    assert np.mean(model.predict(hashed(TEST)) == TRUTH) > 0.9
    assert model.is_new(hashed(np.column_stack([TEST, np.full(len(TEST), 50)]))).all()


def test_a_model_of_very_wide_rows_is_saved(tmp_path):
    model = EULAC(random_state=0).fit(hashed(X), Y)
    eulac.save(model, tmp_path / "wide.model")
    loaded, narrow = eulac.load(tmp_path / "wide.model"), EULAC(random_state=0).fit(X, Y)
    assert loaded.decision_function(hashed(TEST)) == pytest.approx(narrow.decision_function(TEST))
