"""An experiment's trials on one data set, and the files that hold their splits.

The methods' file has row indices and the visible labels. The truth is in a file of its own.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import product
from pathlib import Path

import numpy as np

from .layout import digest, save_arrays
from .splits import Design, derive_seed, draw_split, scale_to_unit


@dataclass(frozen=True)
class Trial:
    setting: dict  # the values that the experiment varies
    design: Design
    configuration: int
    sample: int
    seed: int  # for the methods

    @property
    def split(self) -> str:
        return f"{digest(asdict(self.design))}-{self.configuration}-{self.sample}"

    @property
    def name(self) -> str:
        varied = "".join(f"{key}={value}_" for key, value in sorted(self.setting.items()))
        return f"{varied}c{self.configuration}_s{self.sample}"


def _design(protocol: dict, setting: dict) -> Design:
    sizes = dict(protocol["sizes"])
    for kind in ("labelled", "unlabelled"):
        if count := setting.get(kind) or setting.get("rows"):
            sizes[kind] = count
    return Design(
        **sizes,
        known=protocol["known"],
        theta=setting.get("theta_true"),
        shift=setting.get("shift"),
    )


def list_trials(protocol: dict, configurations: range) -> Iterator[Trial]:
    vary = protocol["vary"]
    for configuration, sample, *values in product(
        configurations, range(protocol["samples"]), *vary.values()
    ):
        setting = dict(zip(vary, values, strict=True))
        seed = derive_seed(protocol["seed"], protocol["dataset"], configuration, sample, "method")
        yield Trial(setting, _design(protocol, setting), configuration, sample, seed)


def batch_range(batch: str) -> range:
    first, last = map(int, batch.split("-"))
    return range(first, last + 1)


def write_splits(protocol: dict, batch: str, data: str, visible: str, truth: str) -> None:
    y, shown, secret = np.load(data)["y"], {}, {}
    for key, trial in {t.split: t for t in list_trials(protocol, batch_range(batch))}.items():
        split = draw_split(
            y,
            trial.design,
            protocol["seed"],
            protocol["dataset"],
            trial.configuration,
            trial.sample,
        )
        train = np.concatenate([split.labelled, split.unlabelled])
        codes = split.codes(y[train]).astype(np.int32)
        shown[f"{key}/train"], shown[f"{key}/test"] = train.astype("i4"), split.test.astype("i4")
        shown[f"{key}/y"] = np.where(np.arange(len(train)) < len(split.labelled), codes, -1)
        secret[f"{key}/y"], secret[f"{key}/test"] = codes, split.codes(y[split.test])
        secret[f"{key}/known"] = split.known
        secret[f"{key}/theta"] = np.array(np.mean(codes[len(split.labelled) :] >= 0))
    save_arrays(visible, shown)
    save_arrays(truth, secret)


def trial_rows(
    X: np.ndarray, visible: np.lib.npyio.NpzFile, trial: Trial
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The training rows, their visible labels, and the test rows."""
    train, test = X[visible[f"{trial.split}/train"]], X[visible[f"{trial.split}/test"]]
    return train, visible[f"{trial.split}/y"].astype(int), test


def export(protocol: dict, configuration: int, data: str, splits: str, folder: str) -> None:
    """Write trials as CSV files, for methods in other languages."""
    X, visible = np.load(data)["X"], np.load(splits)
    Path(folder).mkdir(parents=True, exist_ok=True)
    for trial in list_trials(protocol, range(configuration, configuration + 1)):
        train, y, test = trial_rows(X, visible, trial)
        if protocol["scale"]:
            train, test = scale_to_unit(train, test)
        for kind, rows in ("train", np.column_stack([y, train])), ("test", test):
            np.savetxt(Path(folder, f"{trial.name}.{kind}.csv"), rows, "%.10g", ",")
