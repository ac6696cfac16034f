"""The columns of ``trials.csv`` that are not metrics of the registry, or that keep their place."""

CELL = ["experiment", "dataset", "method"]
FIRST = [
    *(*CELL, "configuration", "sample", "status", "reason"),
    *("macro_f1", "accuracy", "auc", "theta_true", "theta_used", "fit_seconds"),
    *("n_labelled", "n_unlabelled", "n_test", "rejected", "theta_low", "theta_high"),
    *("seed", "known", "split", "chosen", "processor", "digest", "warnings"),
]
OPTIONAL = [
    *("training_risk", "n_new", "share_bound", "verdict"),
    *("accuracy_estimate", "accuracy_low", "accuracy_high"),
    *("lac_risk", "lac_bayes", "lac_estimate", "error", "error_bayes"),
]
TEXT = [*CELL, "status", "reason", "known", "split", "chosen", "processor", "digest", "warnings"]
COUNTS = ["configuration", "sample", "n_labelled", "n_unlabelled", "n_test", "seed"]
NO_SPLIT = ["unavailable", "skipped"]  # the statuses that the data give to every method alike
