"""The figures. Each takes trials and a view, and returns a figure with the numbers behind it."""

from collections.abc import Callable

from . import comparison, sweeps, theory
from .style import Drawing

# By an experiment's `show`: a function and a caption for each of `outputs.figure_names`.
FIGURES: dict[str, list[tuple[Callable[..., Drawing], str]]] = {
    "table": [
        (
            comparison.ranks,
            "Mean rank over the data sets. A bar joins methods that Nemenyi's test at 0.05 cannot "
            "tell apart.",
        ),
        (
            comparison.time,
            "Accuracy against processor time for a fit with its tuning and prediction, averaged "
            "over the data sets, with 95% intervals over them.",
        ),
        (
            comparison.paper,
            "Our Macro-F1 (filled, with a 95% interval) beside the paper's (hollow).",
        ),
    ],
    "bars": [(comparison.bars, "Macro-F1 with 95% intervals over trials.")],
    "curves": [(sweeps.curves, "Macro-F1, with 95% intervals over trials as bands.")],
    "theta_sensitivity": [
        (
            sweeps.theta_sensitivity,
            "Macro-F1 against the θ handed to the method, with 95% bands. The dotted line is the "
            "true θ; a star is the method with its own estimate.",
        )
    ],
    "theta_estimation": [
        (sweeps.theta_estimation, "Estimated against true θ (above) and the error (below).")
    ],
    "epochs": [
        (
            sweeps.epochs,
            "The unbiased risk on the training rows and the test error, by epoch. A true risk "
            "cannot be negative.",
        )
    ],
    "convergence": [
        (
            theory.convergence,
            "Left: LAC risk above the best function within the norm bound (Theorem 4). Middle: "
            "each fit's excess error against its bound (Theorem 2). Right: the risk estimate's "
            "error on fresh rows. Bands are 95% intervals.",
        )
    ],
}
