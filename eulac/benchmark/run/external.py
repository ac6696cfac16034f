"""Reading the predictions that an external method's rule wrote."""

from pathlib import Path

import pandas as pd

from ...toolkit._outputs import checked_novelty, checked_predictions
from .outcome import Outcome


def external_outcome(path: Path, rows: int, classes: int) -> Outcome:
    """A line per test row: the label and, after a comma, an optional novelty score."""
    if not path.is_file():
        return Outcome.failure("error", f"the rule wrote no {path.name}")
    try:
        table = pd.read_csv(path, header=None, dtype=str, keep_default_na=False)
        labels = pd.to_numeric(table[0], errors="coerce").astype(object)
        labels = labels.where(labels.notna(), table[0])
        arrays = {"predictions": checked_predictions(labels, rows, classes)}
        if 1 in table:
            arrays["novelty"] = checked_novelty(table[1], rows)
    except ValueError as error:
        return Outcome.failure("error", f"{path.name}: {error}")
    return Outcome({"status": "ok"}, arrays)
