"""Each method against the output of its authors' program."""

import numpy as np
import pytest
from eulac.baselines._weibull import WeibullTail
from eulac.baselines.pac_iforest import pac_threshold
from numpy.testing import assert_allclose, assert_array_equal

from baselines import EVM, LACUSVM, OVRSVM, WSVM, PACIForest
from eulac.theta import KM, _km
from tests.problems import from_fixture


def test_weibull(oracle):
    for case in oracle("weibull/fits")["cases"]:
        tail = WeibullTail.fit(np.array(case["values"]), case["tail"], case["sign"])
        queries = np.array(case["queries"])
        if case["valid"]:
            assert_allclose(tail(queries), case["w"], rtol=0, atol=1e-5)
            assert_allclose([tail.scale, tail.shape], [case["scale"], case["shape"]], rtol=1e-4)
        else:
            assert_array_equal(tail(queries), case["sign"] * queries > tail.edge)


@pytest.mark.parametrize("name", ["two_classes", "four_classes"])
def test_wsvm_and_ovr_svm(oracle, name):
    fixture = oracle(f"wsvm/{name}")
    (X, y, test), params, expected = (
        from_fixture(fixture["input"]),
        fixture["params"],
        fixture["expected"],
    )
    model = WSVM(**params).fit(X, y)
    assert_allclose(model.gates_(test), expected["g_test"], rtol=0, atol=5e-3)
    assert_array_equal(model.predict(test), expected["label"])
    for at, kind in enumerate(["positive", "negative", "one_class"]):
        assert [tails[at].size for tails in model.tails_] == expected[f"fit_{kind}"]["tail"]
    for key, gate in ("best_score", 0.001), ("best_score_delta_tau_0_3", 0.3):
        scores = model.set_params(delta_tau=gate).decision_function(test)[:, :-1]
        assert_allclose(scores.max(axis=1), expected[key], rtol=0, atol=1e-4)
    plain = OVRSVM(C=params["C"], gamma=params["gamma"]).fit(X, y)
    assert_allclose(plain.decision_function(test)[:, :-1], expected["f_test"], rtol=0, atol=5e-3)


def test_evm(oracle):
    fixture = oracle("evm/four_classes")
    X, y, test = from_fixture(fixture["input"])
    for case in fixture["cases"]:
        model, expected = EVM(**case["params"], delta=0).fit(X, y), case["expected"]
        assert_allclose(
            model.decision_function(test)[:, :-1], expected["scores"], rtol=0, atol=1e-5
        )
        scored = np.max(expected["scores"], axis=1) > 0  # the program rounds the rest to a tie
        assert_array_equal(
            model.predict(test[scored]), np.array(expected["closed_set_label"])[scored]
        )
        rows = [row for own, _, kept in model.margins_ for row in own[kept]]
        assert (rows if model.cover_threshold < 1 else sorted(rows)) == expected["kept_rows"]
        for own, tails, _ in model.margins_:
            assert_allclose(tails.shape, np.array(expected["shape"])[own], rtol=1e-4)


@pytest.mark.parametrize(("tol", "gap"), [(1e-3, 3e-2), (1e-5, 2e-3)])
def test_lacu_svm(oracle, tol, gap):
    fixture = oracle("lacu_svm/three_classes")
    X, y, test = from_fixture(fixture["input"])
    for case in fixture["cases"]:
        params, expected = case["params"] | {"solver_tol": tol}, case["expected"]
        params["lam"], params["as_released"] = (
            params.pop("lambda"),
            params.pop("variant") != "specified",
        )
        model = LACUSVM(**params).fit(X, y)
        assert_allclose(model.machines_(test), expected["f_test"], rtol=0, atol=gap)
        assert_allclose(model.V_, expected["V"], rtol=0, atol=gap)
        assert_array_equal(model.predict(test), expected["label"])


def test_pac_threshold(oracle):
    for case in oracle("pac_iforest/threshold")["cases"]:
        scores = np.array(case["nominal_scores"]), np.array(case["mixture_scores"])
        found = [
            pac_threshold(*scores, *pair) for pair in zip(case["alpha"], case["q"], strict=True)
        ]
        assert found == case["tau"]


@pytest.mark.parametrize("seed", [0, 1])
def test_isolation_forests(oracle, seed):
    fixture = oracle("pac_iforest/forest")
    (X, y, _), params = from_fixture(fixture["input"]), fixture["params"]
    model = PACIForest(
        0.5, trees=params["trees"], sample_share=params["sample_share"], random_state=seed
    )
    model.fit(X, y)
    scores = model._strangeness(X)
    for code, forest in enumerate(model.forests_):
        scores[y == code] = forest.out_of_bag_
    gaps = abs(
        scores - np.r_[*map(fixture["expected"].get, ["labelled_scores", "unlabelled_scores"])]
    )
    assert gaps.max() <= 0.04
    assert gaps.mean() <= 0.01


@pytest.mark.parametrize("name", ["small", "large"])
@pytest.mark.parametrize("rank", [0, 1000], ids=["smo", "least squares"])
def test_km(oracle, name, rank, monkeypatch):
    monkeypatch.setattr(_km, "MOST_NNLS_RANK", rank)
    fixture = oracle(f"km/{name}")
    (X, y, _), expected = from_fixture(fixture["input"]), fixture["expected"]
    gram, separation = _km.most_separating_kernel(X, y < 0)
    distance = _km.distance_curve(gram, y < 0)
    assert separation == pytest.approx(expected["D"], abs=1e-6)
    assert_allclose(
        list(map(distance, expected["lambdas"][1:])), expected["d"][1:], rtol=0, atol=1e-5
    )
    assert KM("km2", "features").fit(X, y).theta_ == pytest.approx(expected["km2"], abs=0.01)
    assert KM("km1", "features").fit(X, y).theta_ == pytest.approx(expected["km1"], abs=0.06)
