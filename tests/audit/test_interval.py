"""The interval's coverage is summed over every outcome, with SciPy's hypergeometric law."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

from eulac._audit import Tally, draw, labels_needed, share, tails
from eulac._audit.boundaries import boundary, error_spent


def tally(rows, drawn, hits):
    return Tally(rows, drawn, tuple(hits), tuple(n - x for n, x in zip(drawn, hits, strict=True)))


def width(*rounds):
    found = share(rounds)
    return found.high - found.low


def law(rows, drawn):
    """P(hits | total), with a row for each total."""
    return stats.hypergeom.pmf(np.arange(drawn + 1), rows, np.arange(rows + 1)[:, None], drawn)


@pytest.mark.parametrize(("rows", "drawn"), [((12, 20, 50), (4, 5, 8)), ((30, 3, 25), (9, 3, 2))])
def test_each_end_errs_in_at_most_two_percent_for_every_population(rows, drawn):
    outcomes = list(product(*(range(n + 1) for n in drawn)))
    ends = np.array([share([tally(rows, drawn, x)])[1:] for x in outcomes]) * sum(rows)
    laws = [law(*own) for own in zip(rows, drawn, strict=True)]
    chances = np.einsum("ai,bj,ck->abcijk", *laws).reshape(-1, len(outcomes))
    totals = np.indices([n + 1 for n in rows]).sum(axis=0).reshape(-1, 1)
    for missed in (totals < ends[:, 0] - 1e-9, totals > ends[:, 1] + 1e-9):
        assert 0.019 < (chances * missed).sum(axis=1).max() <= 0.02  # and no wider than need be


@pytest.mark.parametrize("hits", [0, 1, 17, 100])
def test_one_stratum_gives_the_hypergeometric_interval(hits):
    totals = np.arange(1501)
    held = (stats.hypergeom.cdf(hits, 1500, totals, 100) > 0.02) & (
        stats.hypergeom.sf(hits - 1, 1500, totals, 100) > 0.02
    )
    expected = hits / 100, totals[held][0] / 1500, totals[held][-1] / 1500
    assert share([tally((1500,), (100,), [hits])]) == pytest.approx(expected)


def test_searching_in_steps_only_widens(monkeypatch):
    strata = [tails.Stratum(*own) for own in [(300, 20, 15), (240, 25, 4), (960, 55, 2)]]
    exact = tails.Tail(strata)
    monkeypatch.setattr(tails, "MOST_STEPS", 40)
    stepped = tails.Tail(strata)
    for m in range(250, 500, 10):
        assert exact(m) - 1e-12 <= stepped(m) <= exact(m - 10) + 1e-12


def test_a_huge_batch_gives_about_the_interval_of_a_large_one():
    large, huge = (
        share([tally((2 * n, 2 * n, 6 * n), (25, 25, 50), (20, 3, 1))]) for n in (10**3, 10**8)
    )
    assert huge == pytest.approx(large, abs=0.002)


def test_the_boundaries_spend_what_they_should():
    sums = np.random.default_rng(0).normal(size=(10**6, 4)).clip(0).cumsum(axis=1)
    crossed = np.logical_or.accumulate(sums > [boundary(k) for k in range(1, 5)], axis=1)
    assert crossed.mean(axis=0) == pytest.approx([error_spent(k) for k in range(1, 5)], abs=4e-4)


def test_a_user_who_goes_on_until_the_interval_is_wrong_succeeds_in_at_most_five_percent():
    """This user knows the truth, and picks each round's size by what the last one showed."""
    rows = 90

    def errs(total, rounds):
        found = sum(own.hits[0] for own in rounds)
        left = rows - sum(own.drawn[0] for own in rounds)
        if rounds and not share(rounds).low <= total / rows <= share(rounds).high:
            return 1
        if len(rounds) == 3:
            return 0
        return max(
            sum(
                chance * errs(total, [*rounds, tally((left,), (count,), [hits])])
                for hits, chance in enumerate(law(left, count)[total - found])
                if chance
            )
            for count in ([2, 7] if rounds else [10])
        )

    assert 0.015 < max(errs(total, []) for total in (20, 45)) <= 0.05


def test_a_second_round_narrows_and_a_skipped_one_does_no_harm():
    first = tally((100, 180, 720), (17, 23, 60), (10, 3, 2))
    second = tally((83, 163, 654), (17, 23, 60), (10, 3, 2))
    assert width(first, second) < 0.87 * width(first)
    assert share([first, Tally(second.rows, second.drawn, (0, 0, 0), (0, 0, 0))]) == share([first])


def test_skipped_rows_may_have_been_anything():
    rows, drawn = (100, 180, 720), (17, 23, 60)
    skipped = share([Tally(rows, drawn, (10, 3, 2), (5, 20, 55))])
    assert skipped.low == share([tally(rows, drawn, (10, 3, 2))]).low
    assert skipped.high == share([tally(rows, drawn, (12, 3, 5))]).high
    assert share([Tally(rows, drawn, (0, 0, 0), (0, 0, 0))])[1:] == (0, 1)


def test_labelling_every_row_gives_the_truth():
    scores, new = np.linspace(-3, 1, 70), np.arange(70) % 7 == 0
    first = draw(scores, 30, 0)
    second = draw(-scores, 500, 0, first.positions)
    assert sorted([*first.positions, *second.positions]) == list(range(70))
    assert share([own.tally(new[own.positions]) for own in (first, second)]) == pytest.approx(
        [1 / 7] * 3
    )


@pytest.mark.parametrize("called", [0, 1, 40, 199, 200])
def test_every_row_of_a_stratum_is_as_likely_to_be_drawn(called):
    scores = called - 0.5 - np.arange(200)
    draws = [draw(scores, 30, seed) for seed in range(300)]
    rows, drawn = draws[0].rows, draws[0].drawn
    assert (sum(rows), sum(drawn)) == (200, 30) and min(drawn) >= 1
    assert all(len(set(own.positions)) == 30 for own in draws)
    times = np.bincount(np.concatenate([own.positions for own in draws]), minlength=200)
    assert stats.chisquare(times, 300 * np.repeat(np.divide(drawn, rows), rows)).pvalue > 1e-3


def test_the_order_of_a_draw_says_nothing_of_the_scores():
    positions = draw(-np.arange(5000.0), 1000, 0).positions
    assert abs(stats.spearmanr(positions, np.arange(1000)).statistic) < 0.1


def test_good_scores_narrow_the_interval_and_useless_ones_cost_little():
    new, plain = np.arange(1500) < 225, width(tally((1500,), (100,), [15]))
    noise = np.random.default_rng(0).normal(size=1500) - 1
    for scores, most in ((new - 0.5, 0.55), (noise, 1.15)):
        draws = [draw(scores, 100, seed) for seed in range(12)]
        assert np.mean([width(own.tally(new[own.positions])) for own in draws]) < most * plain


def test_the_labels_needed_are_enough_and_not_many_more():
    needed = labels_needed(0.1, 5000, 0.2)
    at = {n: width(tally((5000,), (n,), [round(0.2 * n)])) for n in (needed, needed - 20)}
    assert at[needed] <= 0.1 < at[needed - 20]
    assert labels_needed(0.001, 300, 0.2) == 300
    first = tally((5000,), (100,), [20])
    assert labels_needed(0.2, 5000, 0.2, [first]) == 0
    assert 0 < labels_needed(0.1, 5000, 0.2, [first]) < 2 * needed
