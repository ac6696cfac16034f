"""What NewRowSelector finds, and whether its bounds hold."""

import warnings
from functools import partial

import numpy as np
import pandas as pd

from eulac import AssumptionWarning
from eulac.benchmark.splits import Design
from eulac.selection import NewRowSelector

from .data import Trial, clusters, dataset, real_trial
from .measure import Bench

LABELLED = {"pendigits": 2000, "usps": 2000, "optdigits": 1500, "letter": 2000, "mnist": 2000}
SHARES = [0, 0.01, 0.05, 0.2]


def _false_share(selected: np.ndarray, new: np.ndarray) -> float:
    return (selected & ~new).sum() / max(selected.sum(), 1)


def _outcome(trial: Trial, seed: int) -> dict[str, float]:
    with warnings.catch_warnings(record=True, action="always") as caught:
        selector = NewRowSelector(fdr=0.1, random_state=seed).fit(trial.X, trial.y)
    new, selected = trial.truth < 0, selector.selected_
    bound = selector.new_share_bound_ or 0.0  # under drift it claims nothing
    return {
        "power": selected[new].mean() if new.any() else np.nan,
        "false share": _false_share(selected, new),
        "bound": bound,
        "bound holds": bound <= new[trial.y < 0].mean(),
        "drift warning": any(each.category is AssumptionWarning for each in caught),
    }


def flags(bench: Bench) -> None:
    """NewRowSelector at fdr=0.1 on 2000 unlabelled rows, with each class new in turn."""
    outcomes: list[dict] = []
    for name, labelled in LABELLED.items():
        for turn in range(0, len(dataset(name).classes), bench.shrink):
            for sample, share in enumerate(SHARES):
                design = Design(labelled, 2000, 1, hidden=1, theta=1 - share)
                outcome = _outcome(real_trial(name, design, turn, sample), len(outcomes))
                outcomes.append({"data set": name, "new share": share, **outcome})
    trials = pd.DataFrame(outcomes)
    print(trials.pivot_table("power", "new share", "data set", sort=False).round(2).to_string())
    by_share = trials.drop(columns="data set").groupby("new share")
    error = by_share["false share"].sem()
    print(by_share.mean().assign(its_error=error, trials=by_share.size()).round(3).to_string())


def many_flags(bench: Bench) -> None:
    """NewRowSelector on 20,000 labelled and up to 10⁶ unlabelled rows, of which 0.5% are new."""
    for count in 10**5 // bench.shrink, 10**6 // bench.shrink:
        make = partial(clusters, 20_000, count, 0.005)
        cost, beyond, selector = bench.fit(NewRowSelector(random_state=0), make)
        new, selected = make().truth < 0, selector.selected_
        print(
            f"{count:,} rows: {cost.seconds:.1f} s, {beyond:.0f} MB beyond the input; "
            f"power {selected[new].mean():.2f}, false share {_false_share(selected, new):.2f}"
        )
