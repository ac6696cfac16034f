"""What each value of an experiment's ``show`` draws, and what it needs.

Functions are given by name, as every Snakemake job imports this module and few of them draw.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    tables: tuple[
        str, ...
    ] = ()  # keys of `tables.TABLES`; all but the first end their files' names
    figures: tuple[str, ...] = ()  # keys of `figures.FIGURES`
    varies: tuple[str, ...] | range = range(99)  # the settings that it needs, or how many
    repeats: bool = False  # each metric of `also` gets files of its own, not a column
    keeps_scores: bool = False  # it needs each fit's decision function on the test rows


KINDS = {
    "table": Kind(("comparison",), ("ranks", "time", "scores"), repeats=True),
    "bars": Kind(("by_dataset",), ("scores",)),
    "summary": Kind(("pooled",)),
    "verdicts": Kind(("alarms", "intervals"), ("alarms",)),
    "audits": Kind(("audits", "accuracies")),
    "curves": Kind((), ("curves",), range(1, 3), repeats=True),
    "theta_sensitivity": Kind(
        (), ("theta_sensitivity",), ("theta_given", "theta_true"), repeats=True
    ),
    "theta_estimation": Kind(("theta_errors",), ("theta_estimation",), ("theta_true",)),
    "epochs": Kind((), ("epochs",), ("epochs",)),
    "convergence": Kind((), ("convergence",), ("rows",), keeps_scores=True),
}
