"""The estimators' fits, against other ways to do the same work."""

from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.kernel_approximation import Nystroem
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from eulac import EULAC, RefinedEULAC
from eulac._drift import examine
from eulac.benchmark.reports.figures.looks import looks
from eulac.benchmark.splits import Design
from eulac.metrics import macro_f1
from eulac.toolkit import median_squared_distance

from .data import Trial, mixture, real_trial
from .measure import Bench, verdict

MILLION, LANDMARKS = 1_000_000, 1000
PLOT = Path("results/benchmarks/scaling.png")


def small(bench: Bench) -> None:
    """Whole fits on 500 + 1000 usps rows against a grid search over 18 settings, on one thread."""
    X, y = real_trial("usps", Design())[:2]
    grid = {
        "alpha": np.logspace(-3, 2, 6),
        "gamma": np.array([1, 3, 9]) / median_squared_distance(X),
    }
    search = GridSearchCV(KernelRidge(kernel="rbf"), grid)
    with threadpool_limits(1):
        reference = bench.seconds(partial(search.fit, X, y[:, None] == np.unique(y)), 2)
        for model in EULAC(theta=0.5), RefinedEULAC():
            own = bench.seconds(partial(model.fit, X, y), 3)
            print(f"{model}: {own:.2f} s, {reference / own:.1f} times as fast as GridSearchCV")


def drift(bench: Bench) -> None:
    """What the test for drift adds to a fit on 500 + 1000 rows without drift, on one thread."""
    for name in "pendigits", "usps":
        X, y = real_trial(name, Design())[:2]
        with threadpool_limits(1):
            whole = bench.seconds(partial(RefinedEULAC(random_state=0).fit, X, y), 3)
            # drift=False is no yardstick, as it runs the test too, in order to warn.
            rest = whole - bench.seconds(partial(examine, X, y), 3)
        print(
            f"{name}: {whole:.2f} s, {whole / rest:.2f} times the fit less its test",
            verdict(whole <= 1.3 * rest, "1.3"),
        )


def floor(bench: Bench) -> None:
    """The streamed fit with its search over λ, against the bare rank-k update and scikit-learn."""
    X, y = mixture(MILLION // bench.shrink)
    gamma = 1 / median_squared_distance(X)
    model = EULAC(theta=0.5, gamma=gamma, n_components=LANDMARKS, random_state=0)
    block = np.random.default_rng(0).random((10_000, LANDMARKS))

    def update() -> None:
        for _ in range(max(len(X) // len(block), 1)):
            block.T @ block

    for threads in [1] if bench.cpu else [1, 2]:  # processor time shows no gain from a second core
        with threadpool_limits(threads):
            bare, own = bench.seconds(update), bench.seconds(partial(model.fit, X, y))
        told = f"{len(X):,} rows, {threads} core(s): {own:.1f} s, {own / bare:.2f} times the update"
        print(told, verdict(own / bare <= 1.15, "1.15"))
    X, y = mixture(200_000 // bench.shrink)
    rival = make_pipeline(Nystroem(gamma=gamma, n_components=LANDMARKS), RidgeClassifier())
    with threadpool_limits(1):
        theirs, own = (bench.seconds(partial(each.fit, X, y)) for each in (rival, model))
    print(f"{len(X):,} rows, 1 core: {own:.1f} s, {theirs / own:.1f} times as fast as Nystroem")


def scaling(bench: Bench) -> None:
    """Time and memory against rows, with all defaults, on all cores."""
    sizes = [max(rows // bench.shrink, 1000) for rows in (10_000, 100_000, MILLION)]
    figure, models = Figure((7, 3), layout="constrained"), [EULAC(), RefinedEULAC()]
    time_axes, memory_axes = figure.subplots(1, 2)
    for model, (name, look) in zip(models, looks(["EULAC", "Refined EULAC"]).items(), strict=True):
        costs = [bench.fit(model, partial(mixture, rows)) for rows in sizes]
        times, memory = [cost[0].seconds for cost in costs], [cost[1] for cost in costs]
        time_axes.loglog(sizes, times, label=name, **look)
        memory_axes.semilogx(sizes, memory, **look)
        print(
            f"{model}, {sizes[-1]:,} rows: {times[-1]:.0f} s, {times[-1] / times[-2]:.1f} times "
            f"its time on {sizes[-2]:,}; {memory[-1]:.0f} MB beyond the input"
        )
    time_axes.set(xlabel="Rows", ylabel="Processor seconds" if bench.cpu else "Seconds")
    memory_axes.set(xlabel="Rows", ylabel="Peak MB beyond the input", ylim=(0, None))
    time_axes.legend(frameon=False)
    PLOT.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(PLOT, dpi=130)
    print(f"The plot is {PLOT}")


def _f1(model: EULAC | RefinedEULAC, trial: Trial, rows: int | None = None) -> float:
    model.fit(trial.X[:rows], trial.y[:rows])
    return 100 * macro_f1(trial.test_truth, model.predict(trial.test))


def streaming(bench: Bench) -> None:
    """Macro-F1 of the streamed solver against the exact one, on 500 + 5000 rows."""
    for name in "pendigits", "usps", "mnist":
        trial = real_trial(name, Design(unlabelled=5000, test=3000))
        for method in EULAC, RefinedEULAC:
            landmarks = 1500 if trial.X.shape[1] <= 32 else 3000  # as "auto" takes on more rows
            exact, streamed = (
                _f1(method(n_components=n, random_state=0), trial) for n in (None, landmarks)
            )
            print(f"{method.__name__} on {name}: exact {exact:.1f}, streamed {streamed:.1f}")


def switch(bench: Bench) -> None:
    """Macro-F1 on letter with 100 rows fewer and 100 more than at the switch to landmarks."""
    trial = real_trial("letter", Design(1400, 8700, 5000))
    # The rows that the smaller fit lacks must be a random part of the unlabelled ones.
    np.random.default_rng(0).shuffle(trial.X[np.sum(trial.y >= 0) :])
    for method, rows in (RefinedEULAC, 4000), (EULAC, 10_000):
        before, after = (_f1(method(random_state=0), trial, rows + more) for more in (-100, 100))
        print(
            f"{method.__name__} at {rows:,} rows: {before:.1f}, then {after:.1f}",
            verdict(after > before - 1, "a drop of less than 1"),
        )


def mnist(bench: Bench) -> None:
    """What more data buys: 10,000 labelled and 40,000 unlabelled rows."""
    trial = real_trial("mnist", Design(10_000 // bench.shrink, 40_000 // bench.shrink, 5000))
    model = RefinedEULAC(random_state=0)
    elapsed = bench.seconds(partial(model.fit, trial.X, trial.y))
    score = 100 * macro_f1(trial.test_truth, model.predict(trial.test))
    print(f"{model}: Macro-F1 {score:.1f} in {elapsed:.0f} s")
