"""Columns in different units."""

import numpy as np
import pytest
from scipy import sparse

import eulac
from eulac import EULAC
from eulac._kernels.units import column_units
from eulac.theta import BBE, KM
from tests.problems import bundled
from tests.refined.problems import gaussians

X, Y, TRUTH = gaussians(200, 400, 100)
WITH_AMOUNTS = np.column_stack([X, 1e4 * np.random.default_rng(0).random(len(X))])


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_a_column_in_a_large_unit_does_not_hide_the_others(form, tmp_path):
    rows = form(WITH_AMOUNTS)
    model = EULAC(random_state=0).fit(rows, Y)
    assert model.theta_ == pytest.approx(0.75, abs=0.05)
    assert np.mean(model.predict(rows) == TRUTH) > 0.97
    eulac.save(model, tmp_path / "model")
    assert np.allclose(
        eulac.load(tmp_path / "model").novelty_score(rows), model.novelty_score(rows)
    )


@pytest.mark.parametrize("method", [BBE, KM])
def test_nor_from_an_estimator_of_theta(method):
    scaled = WITH_AMOUNTS / np.ptp(WITH_AMOUNTS, axis=0)
    found = [method(random_state=0).fit(rows, Y).theta_ for rows in (WITH_AMOUNTS, scaled)]
    assert found[0] == pytest.approx(found[1])


def test_pixels_stay_as_they_are():
    pixels, classes = bundled("optdigits/optdigits.tes")
    assert column_units(pixels, np.where(np.arange(len(pixels)) < 800, classes, -1)) is None


@pytest.mark.filterwarnings("ignore::eulac.AssumptionWarning")
def test_a_given_gamma_is_in_the_given_units():
    assert EULAC(0.75, lam=1e-3, gamma=1e-6).fit(WITH_AMOUNTS, Y).units_ is None
