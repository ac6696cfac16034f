"""For authors of methods: the parts that the baselines are made of, the builder and the checks."""

import lazy_loader

# Names load on first use, as numba is slow to import. __init__.pyi repeats them for type checkers.
__getattr__, __dir__, __all__ = lazy_loader.attach(
    "eulac",
    submod_attrs={
        "_core.constraints": ["Interval", "StrOptions"],
        "_core.contract": ["AugmentedClassifier"],
        "_core.exceptions": ["DeclinedError"],
        "_core.jit": ["njit"],
        "_core.reuse": ["shared"],
        "_core.risk": ["unbiased_error"],
        "_core.rows": ["Rows", "assign_folds", "subsample", "twin_groups"],
        "_kernels.distances": ["median_squared_distance", "squared_distances"],
        "_kernels.search": ["choose_gamma", "minimise_on_grid"],
        "_kernels.smo": ["solve_dual"],
        "selection._procedure": ["ConformalSelector", "Mixed"],
        "theta._ratio": ["best_bin_ratio"],
        "theta._shares": ["known_shares"],
        "toolkit._alarm": ["BatchAlarm", "verdict_of"],
        "toolkit._builder": ["build"],
        "toolkit._checks": ["check_method"],
    },
)
