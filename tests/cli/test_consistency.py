"""Nothing in a result contradicts anything else in it."""

import numpy as np
import pandas as pd
import pytest

import eulac
from eulac._scan import wording
from eulac._scan.decide import Evidence, count_interval, decide
from eulac._scan.findings import Doubt, Drift, Event, Flags

HEADLINES = {
    "new_classes": "New classes",
    "nothing_new": "Nothing new",
    "inconclusive": "Cannot tell",
}


def assert_consistent(found, groups, fail_above, batches=()):
    (low, high), flags = found.interval, found.flags
    assert 0 <= low <= found.new_share <= high <= 1
    assert found.new_share in (0, 1) or low < found.new_share < high
    assert (found.verdict == "new_classes") == (low > 0)
    assert (found.verdict == "new_classes") == ("new_class" in [e.kind for e in found.events])
    assert (found.verdict == "inconclusive") == bool(found.doubts)
    if found.verdict == "nothing_new":
        assert high <= 0.1
        assert not groups
        assert not (flags and (flags.flagged or flags.new_share_bound))
    if flags and flags.new_share_bound is not None:
        assert flags.new_share_bound <= high
        assert not found.drift.moved

    text = f"{found.certainty} {wording.flag_sentence(found)} {found.next_step}"
    assert found.headline.startswith(HEADLINES[found.verdict])
    assert wording.percent(high) in found.certainty
    assert "At least" not in text or found.verdict == "new_classes"
    assert "Nothing to do" not in text or (found.verdict == "nothing_new" and not found.events)
    assert ("95% interval" in text) == (found.coverage == 0.95)
    assert not (found.drift.moved and "95%" in text)

    intervals = [own.interval for own in (found, *batches)]
    if fail_above is not None and any(low > fail_above for low, _ in intervals):
        assert (found.exit_code, found.verdict) == (3, "new_classes")
    elif fail_above is not None and any(high > max(0.1, fail_above) for _, high in intervals):
        assert found.exit_code == 4
    else:
        assert found.exit_code == 0


def test_any_evidence():
    rng, verdicts = np.random.default_rng(0), []

    def share():
        return float(rng.choice([0, 0, 0.004, 0.03, 0.09, 0.11, rng.random(), 1]))

    for _ in range(2000):
        rows, called, moved = int(rng.choice([3, 60, 5000])), share(), rng.random() < 0.2
        evidence = Evidence(
            rows=rows,
            sampled_rows=rows,
            share=called,
            interval=tuple(sorted([share(), share()])),
            groups=int(rng.integers(3)) * (called > 0),
            drift=Drift(moved, ["oak"] * moved),
            drifted=moved,
            events=[Event("blank", "Blank.")] * (rng.random() < 0.2),
            doubts=[Doubt("surge", "A class may have grown.")] * (rng.random() < 0.1),
            flags=Flags(0.1, int(rng.integers(2)), True, share()) if rng.random() < 0.4 else None,
        )
        fail_above = rng.choice([None, 0, 0.05, 0.3])
        verdicts.append((found := decide(evidence, fail_above)).verdict)
        assert_consistent(found, evidence.groups, fail_above)
        assert found.interval[1] >= evidence.interval[1]
        assert found.interval[0] <= evidence.interval[0]
    assert min(map(verdicts.count, HEADLINES)) > 25


@pytest.mark.parametrize(
    ("share", "interval", "groups", "verdict", "code"),
    [
        (0, (0, 0.03), 0, "nothing_new", 0),
        (0.001, (0, 0.1), 0, "nothing_new", 0),
        (0, (0, 0.52), 0, "inconclusive", 4),
        (0.3, (0, 0.7), 2, "inconclusive", 4),
        (0.02, (0, 0.04), 1, "inconclusive", 0),
        (0.04, (0.02, 0.07), 1, "new_classes", 0),
        (0.08, (0.02, 0.2), 1, "new_classes", 4),
        (0.2, (0.1, 0.3), 0, "new_classes", 3),
    ],
)
def test_the_verdict_and_a_gate_at_five_per_cent(share, interval, groups, verdict, code):
    found = decide(Evidence(5000, 5000, share, interval, groups), 0.05)
    assert (found.verdict, found.exit_code, found.interval) == (verdict, code, interval)


def test_the_interval_of_a_count_is_the_exact_one():
    assert count_interval(0, 3) == pytest.approx((0, 1 - 0.025 ** (1 / 3)))
    assert count_interval(1, 3) == pytest.approx((0.025 ** (1 / 3), 1))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("seed", range(16))
def test_scans_of_random_batches(seed):
    rng = np.random.default_rng(seed)
    centres = rng.normal(size=(4, 3)) * rng.choice([1.5, 5])

    def rows(count, new):
        kinds = np.where(rng.random(count) < new, 3, rng.integers(3, size=count))
        return pd.DataFrame(centres[kinds] + rng.normal(size=(count, 3))).add_prefix("x"), kinds

    labelled, labels = rows(150, 0)
    batches = []
    for _ in range(1 + (seed % 4 == 3)):
        batch = rows(rng.choice([12, 80, 250]), rng.choice([0, 0.03, 0.3]))[0]
        batch += rng.choice([0, 0, 1.5])
        batch.iloc[: rng.choice([0, 0, 8])] = rng.choice([np.nan, 7777])
        batches.append(pd.concat([batch, batch.iloc[[-1] * rng.choice([0, 0, 20])]]))
    fail_above, fdr = rng.choice([0, 0.05, 0.2]), rng.choice([None, 0.2])
    found = eulac.scan(labelled, batches, label=labels, fail_above=fail_above, fdr=fdr, seed=seed)

    assert_consistent(found, found.groups, fail_above, found.batches)
    answers = found.answers
    new = answers["prediction"] == "augmented"
    assert found.rows == len(answers) == sum(map(len, batches))
    assert found.new_rows == new.sum() == round(found.new_share * found.rows)
    assert new.equals(answers["group"] != -1)
    assert new.equals(answers["novelty"] > 0)
    assert [own.size for own in found.groups] == [
        (answers["group"] == own.group).sum() for own in found.groups
    ]
    assert sum(own.size for own in found.groups) + found.scattered == found.new_rows
    assert sum(own.predicted for own in found.classes) + found.new_rows == found.rows
    assert not fdr or found.flags.flagged == answers["flagged"].sum()
    assert str(found).startswith(found.headline)
    for batch in found.batches:
        assert_consistent(batch, 0, fail_above)
    verdicts = {batch.verdict for batch in found.batches}
    assert "new_classes" not in verdicts or found.verdict == "new_classes"
    assert found.verdict != "nothing_new" or verdicts == {"nothing_new"}
    assert sum(b.new_share * b.rows for b in found.batches) == pytest.approx(found.new_rows)
