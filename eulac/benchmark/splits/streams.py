"""Twelve batches in a row, in which topics start, trickle, surge and vanish, or nothing happens."""

import numpy as np

from ..keys import derive_seed
from .design import Design, Split

STREAMS, BATCHES = ("topics", "quiet"), 12
# Each new class's rows, batch by batch. A larger topic comes while the first one lasts.
TOPIC = (0, 0, 25, 25, 25, 25, 25, 0, 0, 0, 0, 0)
LARGER_TOPIC = (0, 0, 0, 0, 0, 40, 40, 40, 0, 0, 0, 0)
TRICKLE = (4,) * BATCHES
SURGE, LAST_BEFORE_VANISHING = 10, 9  # the batches in which two known classes do so


def draw_stream(
    y: np.ndarray, design: Design, seed: int, dataset: str, configuration: int, sample: int
) -> Split:
    """The unlabelled rows are the batches end to end, all of one size. They are also the test."""
    rng = np.random.default_rng(derive_seed(seed, dataset, configuration, sample, design.batch))
    plans = np.array([TOPIC, LARGER_TOPIC, TRICKLE]) * (design.batch == "topics")
    size, labelled = (design.unlabelled or 0) // BATCHES, design.labelled or 0
    rooms, sizes = size - plans.sum(axis=0), np.bincount(y)
    order = rng.permutation(len(sizes))
    new = order[sizes[order] >= sum(TOPIC)][: len(plans)]
    others, needed = order[~np.isin(order, new)], labelled + rooms.sum()
    if len(new) < len(plans) or rooms.min() < 1 or sizes[others].sum() < needed:
        raise ValueError(
            f"Data set {dataset} lacks {len(plans)} classes of {sum(TOPIC)} rows and {needed:,} "
            f"further rows, for {BATCHES} batches of {size}."
        )
    known = others[: max(2, np.searchsorted(sizes[others].cumsum(), needed) + 1)]
    rows = rng.permutation(np.flatnonzero(np.isin(y, known)))[:needed]
    first, rows = rows[:labelled], rows[labelled:]

    times = rng.uniform(0, BATCHES, len(rows))
    if design.batch == "topics":
        surging = (y[rows] == known[0]) & (rng.random(len(rows)) < 0.25)
        times[surging] = SURGE - 0.5
        times[y[rows] == known[1]] *= LAST_BEFORE_VANISHING / BATCHES
    parts = [np.split(rows[np.argsort(times)], rooms.cumsum()[:-1])]
    for number, plan in zip(new, plans, strict=True):
        parts.append(np.split(rng.permutation(np.flatnonzero(y == number)), plan.cumsum())[:-1])
    batches = np.concatenate([rng.permutation(np.hstack(own)) for own in zip(*parts, strict=True)])
    return Split(np.unique(y[first]), first, batches, batches)
