"""From a config entry to a fitted method."""

import numpy as np
import pytest
import yaml
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import make_pipeline

import eulac
from eulac.cli import main
from eulac.theta import KM
from eulac.toolkit import build, check_method
from eulac.toolkit._builder import validate
from eulac.toolkit._names import EntryError, import_paths
from tests.problems import blobs, fit_and_predict

X, Y, TEST, _ = blobs(spread=0.2)
SCALER = "{estimator: sklearn.preprocessing.StandardScaler}"
METHOD = "{estimator: eulac.EULAC, params: {theta: 0.75}}"
PIPELINE = "{estimator: sklearn.pipeline.%s, params: {steps: [%s, %s]}}"
SEARCH = """
estimator: sklearn.model_selection.GridSearchCV
params:
  estimator: %s
  param_grid: %s
  scoring: {estimator: eulac.metrics.risk_scorer, params: {theta: 0.75}}
  cv: {estimator: sklearn.model_selection.StratifiedKFold, params: {n_splits: 2}}
"""


class Wrapper(BaseEstimator):
    def __init__(self, inner=None):
        self.inner = inner

    def fit(self, X, y):
        self.inner.fit(X, y)
        return self

    def predict(self, X):
        return self.inner.predict(X)


def ready_pipeline():
    return make_pipeline(PCA(), eulac.EULAC(0.75))


def ready_forest():
    return Wrapper(ExtraTreesClassifier(3))


def outputs(text, seed=0):
    return fit_and_predict(build(yaml.safe_load(text), seed), X, Y, TEST)


@pytest.mark.parametrize(
    "text",
    [
        f"{{estimator: {__name__}.Wrapper, params: {{inner: {{estimator: "
        "sklearn.ensemble.ExtraTreesClassifier, params: {n_estimators: 3}}}}",
        f"estimator: {__name__}.ready_forest",
    ],
)
def test_nested_estimators_are_seeded(text):
    first, again, other = (outputs(text, seed)[1]["predictions"] for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_theta_estimator_gets_the_seed_that_its_owner_would_give():
    entry = {"estimator": "eulac.EULAC", "params": {"theta": {"estimator": f"{__name__}.Echo"}}}
    by_hand = eulac.EULAC(Echo(), random_state=5).fit(X, Y)
    assert build(entry, 5).fit(X, Y).theta_ == by_hand.theta_


class Echo(KM):
    def _fit(self, X, codes, rng):
        self.theta_ = rng.uniform(0.5, 1)


def test_members_of_an_ensemble_differ_and_a_given_seed_stays():
    tree = {"estimator": "sklearn.tree.ExtraTreeClassifier"}
    members = [["a", tree], ["b", tree], ["c", tree | {"params": {"random_state": 99}}]]
    entry = {"estimator": "sklearn.ensemble.VotingClassifier", "params": {"estimators": members}}
    assert [member.random_state for _, member in build(entry, 4).estimators] == [4, 5, 99]


@pytest.mark.parametrize(
    "text",
    [
        PIPELINE % ("Pipeline", SCALER, METHOD),
        PIPELINE % ("Pipeline", f"[a, {SCALER}]", f"[b, {METHOD}]"),
        PIPELINE % ("make_pipeline", SCALER, METHOD),
        f"estimator: {__name__}.ready_pipeline",
        SEARCH % (METHOD, "{lam: [0.001, 0.01]}"),
        SEARCH % (f"{{estimator: {__name__}.ready_pipeline}}", "{eulac__lam: [0.01]}"),
    ],
)
def test_wrapped_methods_keep_their_novelty_and_theta(text):
    validate(yaml.safe_load(text))
    figures, arrays = outputs(text)
    assert figures == {"theta_used": 0.75}
    assert np.array_equal(arrays["novelty"] > 0, arrays["predictions"] == -1)


def test_a_wrapper_passes_on_what_it_does_not_take():
    entry = yaml.safe_load(SEARCH % (METHOD, "{}"))
    entry["params"]["theta"] = 0.4
    assert build(entry).estimator.theta == 0.4
    assert entry["params"]["estimator"]["params"] == {"theta": 0.75}


def test_a_frozen_pipeline():
    model = ready_pipeline().fit(X, Y)
    expected = model[-1].novelty_score(model[0].transform(TEST))
    assert np.array_equal(eulac.novelty_score(FrozenEstimator(model), TEST), expected)


def test_a_search_with_no_score_fails():
    text = SEARCH % (f"{{estimator: {__name__}.ready_forest}}", "{inner__max_depth: [1, 2]}")
    with pytest.warns(UserWarning) as caught, pytest.raises(ValueError, match="score is NaN"):
        outputs(text)
    assert "risk_scorer needs classes_" in str(caught[0].message)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("estimator: eulac.Eulac", "Did you mean EULAC"),
        ("estimator: baselines.OSNM", "Did you mean OSNN"),
        ("estimator: baselines.nowhere.Class", "no module baselines.nowhere"),
        ("estimator: Nothing", "no installed package offers"),
        ("estimator: baselines/file.Class", "no import path"),
        ("estimator: eulac.theta", "not a class"),
        ("estimator: eulac.metrics.risk_scorer", "needs the parameter theta"),
        ("{estimator: eulac.EULAC, params: {gama: 1}}", "no parameter gama.*Did you mean gamma"),
        ("{estimator: eulac.EULAC, params: {loss: hinge}}", "'loss' parameter of eulac.EULAC"),
        (SEARCH % ("{estimator: eulac.EULAC, params: {lambda: 1}}", "{}"), "no parameter lambda"),
    ],
)
def test_a_wrong_entry_is_named(text, message):
    with pytest.raises(EntryError, match=message):
        validate(yaml.safe_load(text))


def test_a_missing_library_is_left_to_the_fit(tmp_path, monkeypatch):
    (tmp_path / "needy.py").write_text("import a_library_that_is_missing\n")
    monkeypatch.syspath_prepend(tmp_path)
    validate({"estimator": "needy.Method"})
    with pytest.raises(ModuleNotFoundError, match="a_library_that_is_missing"):
        build("needy.Method")


def test_another_package_offers_a_method(tmp_path, monkeypatch):
    info = tmp_path / "offering-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: offering\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[eulac.methods]\nOffered = examples.centroid:Centroid\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    entry = {"estimator": "Offered", "params": {"quantile": 0.9}}
    assert build(entry).quantile == 0.9
    assert list(import_paths(entry)) == ["examples.centroid.Centroid"]
    check_method("Offered")


def test_check_gives_the_line_of_an_error(tmp_path, monkeypatch, capsys):
    lines = ["import numpy", "class M:", "  def fit(self, X, y):", "    numpy.stack([X, y])"]
    (tmp_path / "faulty.py").write_text("\n".join([*lines, "  predict = fit"]))
    (tmp_path / "unloadable.py").write_text("\n1 / 0\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert main(["check", "faulty.M"]) == main(["check", "unloadable.M"]) == 1
    printed = capsys.readouterr()
    assert "faulty.py, line 4, in fit" in printed.out
    assert "unloadable.py, line 2" in printed.err
    with pytest.raises(AssertionError, match="line 4"):
        check_method("faulty.M")
