import numpy as np
import pytest
from scipy import stats

from eulac.benchmark.evaluate import audits


def test_the_plain_sample_of_a_large_batch_has_about_clopper_and_pearsons_width():
    ends = np.array([stats.binomtest(hits, 100).proportion_ci() for hits in range(101)])
    expected = stats.binom.pmf(range(101), 100, 0.2) @ np.ptp(ends, axis=1)
    assert audits.expected_plain_width(np.arange(20_000) < 4000) == pytest.approx(expected, 0.005)
