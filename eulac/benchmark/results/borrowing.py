"""Published trials beside a new method's, on the splits that it was run on."""

from __future__ import annotations

from functools import lru_cache
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from .columns import CELL, NO_SPLIT
from .merging import check_splits
from .store import Run
from .trials import completed, joined, read_trials, setting_text, settings, write_trials

if TYPE_CHECKING:
    from ..plan.jobs import Borrowed


@lru_cache(maxsize=2)
def _published_trials(folder: Path, digest: str) -> pd.DataFrame:
    """Another release's times are not this one's, so it counts as a processor of its own."""
    run, installed = Run.read(folder), metadata.version("eulac")
    releases = {
        cell: part.versions.get("eulac") for part in run.provenance.parts for cell in part.cells
    }
    release = pd.MultiIndex.from_frame(run.trials[CELL]).map(releases.get).to_numpy(str)
    processor = run.trials["processor"]
    is_other = (processor != "") & (release != installed)
    return run.trials.assign(processor=processor.mask(is_other, processor + ", eulac " + release))


def add_published(scores: str, experiment: str, dataset: str, borrowed: Borrowed) -> None:
    """Add the borrowed trials of one experiment and data set to a file of scores."""
    published, ran = (
        _published_trials(borrowed.folder, borrowed.digest),
        read_trials([borrowed.beside]),
    )
    ran = ran[ran["method"].isin(borrowed.compared) & ~ran["status"].isin(NO_SPLIT)]
    if ran.empty:
        return
    cell = (published["experiment"] == experiment) & (published["dataset"] == dataset)
    theirs = published[cell & published["method"].isin(borrowed.methods)]
    theirs = completed(theirs.dropna(axis="columns", how="all"))
    both = pd.concat([theirs, ran], keys=["theirs", "ours"])
    try:
        check_splits(both.loc["theirs"], both.loc["ours"], set(both["experiment"]))
    except ValueError as error:
        raise ValueError(f"This run cannot be compared with the published one: {error}.") from None
    keys = both[["configuration", "sample", *settings(both)]].map(setting_text).agg(tuple, axis=1)
    shared = theirs[keys.loc["theirs"].isin(set(keys.loc["ours"]))]
    write_trials(joined([read_trials([scores]), shared]), scores)
