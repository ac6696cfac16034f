"""Prints each ratio from one run: python -m benchmarks [PART ...]"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from eulac.benchmark.figures.style import look
from matplotlib.figure import Figure
from sklearn.kernel_approximation import Nystroem
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from eulac import EULAC, RefinedEULAC
from eulac.benchmark.data.fetch import UnavailableError
from eulac.benchmark.splits import Design
from eulac.metrics import macro_f1
from eulac.toolkit import median_squared_distance

from .measure import fit_cost, mixture, real_trials, seconds

MILLION, LANDMARKS = 1_000_000, 1000
PLOT = Path("results/benchmarks/scaling.png")


def small() -> None:
    """Whole fits on 500 + 1000 usps rows against a grid search over 18 settings, on one thread."""
    ((X, y, _, _),) = real_trials("usps", Design(), 1)
    grid = {
        "alpha": np.logspace(-3, 2, 6),
        "gamma": np.array([1, 3, 9]) / median_squared_distance(X),
    }
    search = GridSearchCV(KernelRidge(kernel="rbf"), grid)
    with threadpool_limits(1):
        reference = seconds(partial(search.fit, X, y[:, None] == np.unique(y)), 2)
        for model in EULAC(theta=0.5), RefinedEULAC():
            own = seconds(partial(model.fit, X, y), 3)
            print(f"{model}: {own:.2f} s, {reference / own:.1f} times as fast as GridSearchCV")


def floor() -> None:
    """The streamed fit with its search over λ, against the bare rank-k update and scikit-learn."""
    X, y = mixture(MILLION)
    gamma = 1 / median_squared_distance(X)
    model = EULAC(theta=0.5, gamma=gamma, n_components=LANDMARKS, random_state=0)
    block = np.random.default_rng(0).random((10_000, LANDMARKS))

    def update() -> None:
        for _ in range(MILLION // len(block)):
            block.T @ block

    for threads in 1, 2:
        with threadpool_limits(threads):
            bare, own = seconds(update), seconds(partial(model.fit, X, y))
        print(
            f"{MILLION:,} rows, {threads} core(s): {own:.1f} s, {own / bare:.2f} times the update"
        )
    X, y = mixture(200_000)
    rival = make_pipeline(Nystroem(gamma=gamma, n_components=LANDMARKS), RidgeClassifier())
    with threadpool_limits(1):
        theirs, own = seconds(partial(rival.fit, X, y)), seconds(partial(model.fit, X, y))
    print(
        f"200,000 rows, 1 core: {own:.1f} s, {theirs / own:.1f} times as fast as Nystroem + ridge"
    )


def scaling() -> None:
    """Time and memory against rows, with all defaults, on all cores."""
    sizes, figure = [10_000, 100_000, MILLION], Figure((7, 3), layout="constrained")
    time_axes, memory_axes = figure.subplots(1, 2)
    for name, model in ("EULAC", EULAC()), ("Refined EULAC", RefinedEULAC()):
        times, memory = zip(*(fit_cost(model, rows) for rows in sizes), strict=True)
        time_axes.loglog(sizes, times, label=name, **look(name))
        memory_axes.semilogx(sizes, memory, **look(name))
        print(
            f"{model}, {MILLION:,} rows: {times[-1]:.0f} s, {times[-1] / times[-2]:.1f} times its "
            f"time on 100,000; {memory[-1]:.0f} MB beyond the input"
        )
    time_axes.set(xlabel="Rows", ylabel="Seconds")
    memory_axes.set(xlabel="Rows", ylabel="Peak MB beyond the input", ylim=(0, None))
    time_axes.legend(frameon=False)
    PLOT.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(PLOT, dpi=130)
    print(f"The plot is {PLOT}")


def _mean_f1(model: EULAC | RefinedEULAC, trials: list[tuple[np.ndarray, ...]]) -> float:
    scores = [macro_f1(truth, model.fit(X, y).predict(test)) for X, y, test, truth in trials]
    return 100 * float(np.mean(scores))


def streaming() -> None:
    """Macro-F1 of the streamed solver against the exact one, on 500 + 5000 rows."""
    for name in "pendigits", "usps", "mnist":
        trials = real_trials(name, Design(unlabelled=5000, test=3000), 1)
        for method in EULAC, RefinedEULAC:
            exact, streamed = (
                _mean_f1(method(n_components=n, random_state=0), trials) for n in (None, "auto")
            )
            print(f"{method.__name__} on {name}: exact {exact:.1f}, streamed {streamed:.1f}")


def mnist() -> None:
    """What more data buys: 10,000 labelled and 40,000 unlabelled rows."""
    ((X, y, test, truth),) = real_trials("mnist", Design(10_000, 40_000, 5000), 1)
    model = RefinedEULAC(random_state=0)
    elapsed = seconds(partial(model.fit, X, y))
    print(f"{model}: Macro-F1 {100 * macro_f1(truth, model.predict(test)):.1f} in {elapsed:.0f} s")


PARTS: dict[str, Callable[[], None]] = {
    part.__name__: part for part in (small, floor, scaling, streaming, mnist)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    chosen = parser.parse_args().parts or list(PARTS)
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"unknown part {min(unknown)}")
    for name in chosen:
        print(f"\n{name}: {PARTS[name].__doc__}", flush=True)
        try:
            PARTS[name]()
        except UnavailableError as error:
            print(f"Skipped, as a data set is unavailable: {error}")
