"""A new run's trials in place of an old run's, with the rest of the old ones kept."""

from collections.abc import Collection, Iterable

import pandas as pd

from .columns import CELL, NO_SPLIT
from .provenance import Part, cells_of, holdings
from .store import Run
from .trials import SPLIT, setting_text, settings


def _among(trials: pd.DataFrame, cells: set[tuple[str, str, str]]) -> pd.Series:
    return pd.Series(pd.MultiIndex.from_frame(trials[CELL]).isin(cells), trials.index)


def _check_origin(old: Part, new: Part) -> None:
    if old.config.get("seed") != new.config.get("seed"):
        raise ValueError(f"its seed is {new.config.get('seed')}, not {old.config.get('seed')}")
    for name, checksum in new.data_sha256.items():
        if old.data_sha256.get(name, checksum) != checksum:
            raise ValueError(f"its data file {name} has another checksum")
    for name in old.trials.keys() & new.trials.keys():
        scales = [
            part.config.get("experiments", {}).get(name, {}).get("scale") for part in (old, new)
        ]
        if set(scales) == {True, False}:
            raise ValueError(f"it has another value for experiments.{name}.scale")


def check_splits(kept: pd.DataFrame, added: pd.DataFrame, family: Collection[str]) -> None:
    kept, added = (trials[trials["experiment"].isin(family)] for trials in (kept, added))
    kept, added = (trials[~trials["status"].isin(NO_SPLIT)] for trials in (kept, added))
    if not len(kept) or not len(added):
        return
    name = added["experiment"].iloc[0]
    if any(kept[key].notna().any() != added[key].notna().any() for key in settings(kept)):
        raise ValueError(f"its {name} varies other settings")
    key = ["dataset", "configuration", "sample", *settings(kept)]
    kept, added = (
        trials[key].map(setting_text).assign(**trials[SPLIT].replace("", None)).drop_duplicates()
        for trials in (kept, added)
    )
    pairs = kept.merge(added, on=key, suffixes=("", " now"))
    for column in SPLIT:
        recorded = pairs.dropna(subset=[column, f"{column} now"])
        for dataset in recorded["dataset"][recorded[column] != recorded[f"{column} now"]]:
            cause = "the digest of their rows" if column == "split" else column
            raise ValueError(f"its splits of {dataset} in {name} are others ({cause} differs)")


def _check_counts(old: pd.DataFrame, new: pd.DataFrame) -> None:
    before, now = (trials.groupby(CELL).size() for trials in (old, new))
    for (experiment, dataset, method), count in now[now < before.reindex(now.index)].items():
        raise ValueError(
            f"This run has {count} trial(s) of {method} on {dataset} in {experiment}, which would "
            f"replace the {before[experiment, dataset, method]} published ones. Run as many, or "
            "add allow_fewer=true."
        )


def without(run: Run, names: Collection[str]) -> Run:
    """The run with no trace of these methods or experiments."""
    trials, record = run.trials, run.provenance.model_copy(deep=True)
    shown = {name for view in record.views for name in [view["name"], *view["methods"]]}
    for name in set(names) - shown:
        raise ValueError(f"withdraw: no published method or experiment is called {name!r}.")
    trials = trials[~trials[["experiment", "method"]].isin(list(names)).any(axis="columns")]
    for part in record, *record.earlier:
        part.trials = holdings(part.cells & cells_of(trials))
    for view in record.views:
        view["methods"] = [method for method in view["methods"] if method not in names]
    record.views = [view for view in record.views if view["methods"] and view["name"] not in names]
    return Run(trials, record)


def merge(
    old: Run, new: Run, families: Iterable[Collection[str]], allow_fewer: bool = False
) -> Run:
    """Replace each (experiment, data set, method) that ``new`` holds. The views are ``new``'s.

    A family is a set of experiments whose trials are shown together, and so must share splits.
    """
    # A data set or a method that could not be run this time takes no result away.
    replaced = cells_of(new.trials) - (old.fitted - new.fitted)
    both = pd.concat(
        [old.trials[~_among(old.trials, replaced)], new.trials[_among(new.trials, replaced)]],
        keys=["old", "new"],
    )
    is_new = both.index.get_level_values(0) == "new"
    earlier = old.provenance.parts_with(cells_of(old.trials) - replaced)
    try:
        for part in earlier:
            _check_origin(part, new.provenance)
        for family in families:
            check_splits(both[~is_new], both[is_new], family)
    except ValueError as error:
        raise ValueError(f"This run cannot be mixed with the published one: {error}.") from None
    if not allow_fewer:
        _check_counts(old.trials, both[is_new])
    provenance = new.provenance.model_copy(
        update={"trials": holdings(replaced), "earlier": earlier}
    )
    return Run(both.sort_values(CELL, kind="stable", ignore_index=True), provenance)
