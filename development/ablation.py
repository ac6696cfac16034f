"""Switch off each part of the fit and the finder, on the kinds of task that it is meant for.

    python -m development.ablation topics.npz [PART ...]

The file holds embedded texts ``X`` of unit length and their classes ``y``, with at least 700 rows
in each of 12 classes. Each line shows the default's figure, then that without the part.
"""

import argparse
import warnings
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from eulac import RefinedEULAC
from eulac.discovery import NewClassFinder
from eulac.metrics import macro_f1, matched_accuracy

from .data import Data
from .table_tasks import tables, tasks

SEED, SIDE = 5, 500
DISTINCT = "texture", "segment", "satimage", "penbased", "digits", "vowel", "clusters, far"
FAMILIES = {
    "copies": ["copies"],
    "forest": ["new", "rare"],
    "shares_test": ["surge", "few", "new"],
    "visibility": ["new"],
    "gap": ["none", "handful"],
    "rare_prior": ["none", "handful"],
    "tail": ["none", "handful"],
    "clearance": ["none", "handful"],
    "collapse_check": ["offset"],
    "fringe_check": ["noise"],
    "all_new_check": ["retaken"],
    "second_start": ["far"],
    "focus": ["topics"],
    "split": ["small groups", "small topics"],
    "valleys": ["large group"],
    "thin": ["strays"],
    "called_new": ["small groups", "small topics"],
    "lenience": ["few labels", "small groups", "small topics", "strays"],
}
GROUPED = "topics", "small topics", "few labels", "small groups", "large group", "strays"

Problem = tuple[np.ndarray, np.ndarray, np.ndarray]  # X, codes, and the batch's true classes


def cut(data: Data, labelled: list[int], batch: list[int], seed: int) -> Problem:
    """So many rows of each of the first classes, in a random order of classes."""
    rng = np.random.default_rng([SEED, seed])
    own, others = list[np.ndarray](), list[np.ndarray]()
    for code, size in zip(rng.permutation(data.y.max() + 1), batch, strict=False):
        rows, count = (
            rng.permutation(np.flatnonzero(data.y == code)),
            [*labelled, *[0] * 99][len(own)],
        )
        own.append(rows[:count])
        others.append(rows[count : count + size])
    codes, truth = (np.repeat(range(len(own)), [*map(len, part)]) for part in (own, others))
    return data.X[np.concatenate(own + others)], np.r_[codes, [-1] * len(truth)], truth


def changed(problem: Problem, change: Callable[[np.ndarray], np.ndarray]) -> Problem:
    X, codes, truth = problem
    return np.vstack([X[codes >= 0], change(X[codes < 0])]), codes, truth


def simulated(family: str, data: Data, seed: int) -> Problem:
    rng, (width, spread) = np.random.default_rng(seed), (data.X.shape[1], data.X.std(axis=0))
    usual = cut(data, [70] * 4, [90] * 5, seed)
    match family:
        case "handful":
            return cut(data, [70] * 4, [100] * 4 + [8], seed)
        case "offset":
            return changed(usual, lambda X: X + 0.04 * spread * rng.normal(size=width))
        case "noise":  # on a seventh of the batch, in which nothing is new
            quiet = cut(data, [80] * 6, [90] * 6, seed)
            hit = rng.random((len(quiet[2]), 1)) < 1 / 7
            return changed(quiet, lambda X: X + 0.5 * hit * spread * rng.normal(size=X.shape))
        case "far":
            gain, offset = rng.uniform(0.5, 2, width), 1.5 * spread * rng.normal(size=width)
            return changed(usual, lambda X: X * gain + offset)
        case "retaken":  # a few objects, each recorded many times, and differently in the batch
            X, codes, truth = cut(data, [5] * 4, [0] * 4 + [5], seed)
            own, batch = np.repeat(X[:20], 8, axis=0), np.repeat(X, 4, axis=0)
            noise = 0.05 * spread * rng.normal(size=(len(own) + len(batch), width))
            X = np.vstack([own, batch + 0.15 * spread * rng.normal(size=width)]) + noise
            return (
                X,
                np.r_[np.repeat(codes[:20], 8), [-1] * 100],
                np.repeat(np.r_[codes[:20], truth], 4),
            )
        case "small groups":
            return cut(data, [80] * 3, [90] * 3 + [25] * 3, seed)
        case "large group":
            return cut(data, [25] * 4, [25] * 4 + [300], seed)
        case _:
            X, codes, truth = cut(data, [70] * 4, [90] * 4, seed)
            strays = X.mean(axis=0) + 6 * spread * rng.uniform(-1, 1, (40, width))
            return np.vstack([X, strays]), np.r_[codes, [-1] * 40], np.r_[truth, [-2] * 40]


def problems(family: str, sets: dict[str, Data], topics: Data) -> Iterator[Problem]:
    if family == "topics":
        yield from (cut(topics, [40] * 3, [400] * 6, seed) for seed in range(3))
    elif family == "small topics":
        yield from (cut(topics, [40] * 6, [80] * 6 + [25] * 4, seed) for seed in range(4))
    elif family == "few labels":
        yield from (cut(sets["letter"], [12] * 8, [100] * 26, seed) for seed in range(6))
    elif family in ("none", "surge", "few", "copies", "new", "rare"):
        for task in tasks(sets, SEED, (SIDE,)):
            if task.kind == family:
                yield task.X, task.codes, np.where(task.truth < 0, 1000, task.truth)
    else:
        yield from (simulated(family, sets[name], seed) for seed, name in enumerate(DISTINCT))


def figures(problem: Problem, grouped: bool, without: tuple[str, ...]) -> dict[str, float]:
    X, codes, truth = problem
    method = NewClassFinder if grouped else RefinedEULAC
    model, batch = method(random_state=0, without=without).fit(X, codes), X[codes < 0]
    new, answers = (truth > codes.max()) | (truth < 0), model.predict(batch)
    low, high = model.theta_interval_
    found = {"Macro-F1": macro_f1(np.where(new, -1, truth), answers), "alarm": high < 1}
    if isinstance(model, NewClassFinder):
        groups, wanted = model.predict_group(batch), len(np.unique(truth[truth > codes.max()]))
        named = np.where(groups >= 0, codes.max() + 1 + groups, answers)
        matched = matched_accuracy(truth[truth >= 0], named[truth >= 0])
        return {"matched": 100 * matched, "group error": abs(model.n_new_ - wanted)}
    found |= {"covered": low <= 1 - new.mean() <= high, "called new": float(np.mean(answers < 0))}
    if 0 < new.mean() < 1:
        found["AUC"] = roc_auc_score(new, model.novelty_score(batch))
    return {name: 100 * value for name, value in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics")
    parser.add_argument("parts", nargs="*", default=list(FAMILIES))
    arguments, sets = parser.parse_args(), tables()
    topics = Data(**np.load(arguments.topics))
    warnings.simplefilter("ignore")

    @cache
    def means(family: str, without: tuple[str, ...]) -> pd.Series:
        found = [figures(own, family in GROUPED, without) for own in problems(family, sets, topics)]
        return pd.DataFrame(found).mean()

    for part in arguments.parts:
        for family in FAMILIES[part]:
            kept, off = means(family, ()), means(family, (part,))
            pairs = ", ".join(f"{name} {kept[name]:.1f} / {off[name]:.1f}" for name in kept.index)
            print(f"{part}, on {family}: {pairs}", flush=True)


if __name__ == "__main__":
    main()
