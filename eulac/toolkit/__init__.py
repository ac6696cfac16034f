"""For authors of methods: the parts that the baselines are made of, the builder and the checks."""

import lazy_loader

# Names load on first use, as numba is slow to import. __init__.pyi repeats them for type checkers.
__getattr__, __dir__, __all__ = lazy_loader.attach(
    "eulac",
    submod_attrs={
        "_core.contract": ["AugmentedClassifier"],
        "_core.exceptions": ["DeclinedError"],
        "_core.reuse": ["shared"],
        "_kernels.distances": ["median_squared_distance", "squared_distances"],
        "_kernels.smo": ["solve_dual"],
        "theta._shares": ["known_shares"],
        "toolkit._builder": ["build"],
        "toolkit._checks": ["check_method"],
    },
)
