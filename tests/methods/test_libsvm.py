"""LIBSVM's C interface, and scikit-learn's copy in its place."""

import sys

import numpy as np
import pytest
from eulac.baselines._gaussian import gaussian
from sklearn.svm import SVC, OneClassSVM

from eulac.baselines import OVRSVM, WSVM, _libsvm
from eulac.toolkit import squared_distances
from tests.problems import blobs, real

needs_official = pytest.mark.skipif(sys.platform == "darwin", reason="it cannot be built on macOS")


@pytest.fixture(params=[pytest.param("official", marks=needs_official), "scikit-learn"])
def library(request, monkeypatch):
    """Takes the other one away."""
    for name in ["SVC", "OneClassSVM"] if request.param == "official" else ["svm"]:
        monkeypatch.setattr(_libsvm, name, None)


def test_machines_on_a_subset_equal_those_fitted_to_its_features(library):
    X, y, *_ = blobs(60, 0, spread=0.3)
    kernel, rows = gaussian(squared_distances(X), 3), np.arange(59, 19, -1)
    solver = _libsvm.Solver(kernel, 1e-6)
    coef, offset = solver.one_versus_rest(y, rows, 5)
    for code in range(3):
        expected = SVC(C=5, gamma=3, tol=1e-6).fit(X[rows], y[rows] == code).decision_function(X)
        assert (kernel @ coef + offset)[:, code] == pytest.approx(expected, abs=1e-4)
    coef, offset = solver.one_class(rows, 0.3)
    expected = OneClassSVM(nu=0.3, gamma=3, tol=1e-6).fit(X[rows]).decision_function(X)
    assert kernel @ coef + offset == pytest.approx(expected, abs=1e-4)


def test_a_class_with_all_of_the_rows_or_none(library):
    coef, offset = _libsvm.Solver(np.eye(3)).one_versus_rest(np.array([0, 0, 1]), np.arange(2), 1)
    assert not coef.any()
    assert offset.tolist() == [1, -1]


@needs_official
@pytest.mark.parametrize("method", [OVRSVM, WSVM])
def test_the_two_libraries_agree(method, monkeypatch):
    X, y, test, _ = real(labelled=200, unlabelled=10)
    assert _libsvm.svm is not None
    official = method(random_state=0).fit(X, y)
    monkeypatch.setattr(_libsvm, "svm", None)
    copy = method(random_state=0).fit(X, y)
    assert (copy.C_, copy.gamma_) == (official.C_, official.gamma_)
    assert np.array_equal(copy.predict(test), official.predict(test))
    assert copy.decision_function(test) == pytest.approx(official.decision_function(test), abs=1e-6)
