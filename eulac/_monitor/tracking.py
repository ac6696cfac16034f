"""Which lasting group each row is of: an earlier one, or one that begins here."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from .._core.rows import Rows
from .._scan.cost import held_out_answers
from .._scan.fitting import Fitted
from ..discovery import KNOWN
from . import pooling
from .pooling import LABELLED, neighbours
from .reference import POOLED_ROWS

MOST_LABELLED, MOST_COMPARED = 3000, 300
CLOSEST, MIXED = 5, 0.3  # two sets are one group if so much of a full mixing's links is there
PRESENCE = 0.005
NONE = -1


@dataclass
class Earlier:
    """Rows of earlier batches that the fit has not seen."""

    X: Rows
    marks: np.ndarray


@dataclass
class Tracked:
    groups: np.ndarray  # of the batch's rows and then the window's; NONE where there is none
    founded: list[int]
    joined: set[int]  # earlier groups that a set of rows, itself beyond chance, was added to


def track(
    fitted: Fitted,
    numbers: np.ndarray,
    first_free: int,
    pooled: np.ndarray,
    window: Earlier | None,
    doubted: Earlier | None,
    trusts_fit: bool,
) -> Tracked:
    """``numbers`` is the group that each class of the fit stands for, or ``NONE``.

    ``window`` has unexplained rows with their ages, and ``doubted`` rows with their groups.
    ``pooled`` marks the batch's rows that may be evidence. With ``trusts_fit`` the fit's own groups
    become lasting ones; otherwise only the pooled evidence founds any.
    """
    hidden, (own, best, _) = fitted.hidden, fitted.answers
    place, rng = fitted.model.estimator._space, np.random.default_rng(fitted.request.seed)
    labelled, codes = place(fitted.X[~hidden]), best[~hidden]
    own, best, Z = own[hidden], best[hidden], place(fitted.X[hidden])
    ages = np.zeros(len(Z), int)
    groups = np.where((own == KNOWN) & fitted.usable[hidden], numbers[best], NONE)
    if window:
        Z, ages = np.vstack([Z, place(window.X)]), np.append(ages, window.marks)
        groups = np.append(groups, np.full(len(window.marks), NONE))
        pooled = np.append(pooled, np.ones(len(window.marks), bool))

    sets = [np.flatnonzero(own == at) for at in range(own.max() + 1) if trusts_fit]
    is_class = numbers[codes] == NONE
    sets += _gathered(Z, ages, pooled & (groups == NONE), labelled[is_class], codes[is_class], rng)
    tracked, earlier = Tracked(groups, [], set()), numbers[codes]
    if doubted:
        labelled = np.vstack([labelled, place(doubted.X)])
        earlier = np.append(earlier, doubted.marks)
    for rows in filter(len, sets):
        taken = groups[rows]
        if np.mean(taken != NONE) > 0.25:  # the fit has made this group already
            if len(made := np.unique(taken[taken != NONE])) == 1:
                groups[rows] = made[0]
            continue
        rows = rows[taken == NONE]
        fresh = rng.permutation(np.flatnonzero(groups >= first_free))[:POOLED_ROWS]
        others = np.vstack([labelled, Z[fresh]]), np.append(earlier, groups[fresh])
        if (number := _mixed_with(Z[rng.permutation(rows)[:MOST_COMPARED]], *others)) == NONE:
            tracked.founded.append(number := first_free + len(tracked.founded))
        elif (ages[rows] == 0).sum() >= pooling.LEAST_SIZE:
            tracked.joined.add(number)
        groups[rows] = number
    _adopt(
        Z, groups, np.flatnonzero((own != KNOWN) & (groups[: len(own)] == NONE)), labelled, earlier
    )
    return tracked


def _gathered(
    Z: np.ndarray,
    ages: np.ndarray,
    is_open: np.ndarray,
    labelled: np.ndarray,
    codes: np.ndarray,
    rng: np.random.Generator,
) -> list[np.ndarray]:
    latest = rng.permutation(np.flatnonzero(is_open & (ages == 0)))
    most = POOLED_ROWS // len(np.unique(ages))
    rows, rest = np.append(latest[:most], np.flatnonzero(is_open & (ages > 0))), latest[most:]
    if not len(rows):
        return []
    some = rng.permutation(len(labelled))[:MOST_LABELLED]
    labelled, codes = labelled[some], codes[some]
    classes = np.append(codes[neighbours(Z[rows], 1, labelled)[:, 0]], codes)
    together = np.vstack([Z[rows], labelled])
    found = pooling.gathered(together, np.append(ages[rows], [LABELLED] * len(codes)), classes)
    if not (found and len(rest)):
        return [rows[own] for own in found]
    closest = neighbours(Z[rest], 1, together)[:, 0]
    return [np.append(rows[own], rest[np.isin(closest, own)]) for own in found]


def _mixed_with(Z: np.ndarray, labelled: np.ndarray, earlier: np.ndarray) -> int:
    """The group whose rows are neighbours of these about as often as their own, if any."""
    if not (earlier != NONE).any():
        return NONE
    near = neighbours(Z, CLOSEST + 1, np.vstack([Z, labelled]))[:, 1:]
    met = np.append([NONE] * len(Z), earlier)[near]
    sizes = np.bincount(earlier[earlier != NONE])
    links = np.bincount(met[met != NONE], minlength=len(sizes)) / met.size
    mixing = links * (sizes + len(Z)) / np.maximum(sizes, 1)
    return int(mixing.argmax()) if mixing.max() >= MIXED else NONE


def _adopt(
    Z: np.ndarray, groups: np.ndarray, strays: np.ndarray, labelled: np.ndarray, earlier: np.ndarray
) -> None:
    """A group's first rows do not show all its variety, so a stray joins the group around it."""
    grouped = np.flatnonzero(groups != NONE)
    if not len(strays) or not (len(grouped) or (earlier != NONE).any()):
        return
    # The other strays have a vote too, lest the start of another group be taken for this one.
    voters = np.vstack([Z[strays], Z[grouped], labelled])
    votes = np.concatenate([groups[strays], groups[grouped], earlier])
    votes = votes[neighbours(Z[strays], CLOSEST + 1, voters)[:, 1:]]
    most, count = stats.mode(votes, axis=1)
    groups[strays] = np.where(count > CLOSEST / 2, most, NONE)


def false_hits(fitted: Fitted, names: dict[str, int]) -> tuple[dict[int, int], int]:
    """How many rows of the labelled input each group would take, and of how many."""
    answers = held_out_answers(fitted)[fitted.origin == 0]
    return {group: int(np.sum(answers == name)) for name, group in names.items()}, len(answers)


def chance_of_more(hits: int, rows: int, other_hits: int, other_rows: int) -> float:
    """Fisher's one-sided p-value, that the first share is the larger only by chance."""
    return float(stats.hypergeom.sf(hits - 1, rows + other_rows, hits + other_hits, rows))
