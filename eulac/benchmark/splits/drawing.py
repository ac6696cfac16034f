"""From a data set and a trial to its rows, and to what is known of them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ..._core.exceptions import DeclinedError
from ..keys import derive_seed
from .batches import draw_batch
from .classes import class_names
from .features import drifted, filled, scale_to_unit
from .fixed import draw_fixed
from .simulated import check_sizes, draw_split
from .streams import STREAMS, draw_stream
from .trials import Protocol, Trial

if TYPE_CHECKING:
    from ..data.dataset import Dataset


@dataclass(frozen=True)
class _Arrays:
    def stored(self, trial: Trial) -> dict[str, np.ndarray]:
        return {f"{trial.split}/{name}": array for name, array in vars(self).items()}

    @classmethod
    def read(cls, stored: Mapping[str, np.ndarray], trial: Trial) -> Self:
        return cls(*(stored[f"{trial.split}/{field.name}"] for field in fields(cls)))


@dataclass(frozen=True)
class Visible(_Arrays):
    """What a method may see."""

    train: np.ndarray  # row numbers: the labelled rows, then the unlabelled ones
    y: np.ndarray  # 0..K-1, and -1 where unlabelled
    test: np.ndarray


@dataclass(frozen=True)
class Secret(_Arrays):
    """The truth, which is kept in a file of its own."""

    known: np.ndarray  # the data set's class numbers, as are the next two
    train_classes: np.ndarray
    test_classes: np.ndarray
    y: np.ndarray  # 0..K-1, and -1 where new, as is the next
    test: np.ndarray
    theta: np.ndarray  # the known classes' share of the unlabelled rows


def draw(data: Dataset, protocol: Protocol, trial: Trial) -> tuple[Visible, Secret]:
    key = protocol.seed, protocol.dataset, trial.configuration, trial.sample
    y, names = data.y, class_names(data.classes)
    if trial.design.batch in STREAMS:
        split = draw_stream(y, trial.design, *key)
    elif trial.design.batch:
        split = draw_batch(y, trial.design, *key)
    elif protocol.roles is None:
        split = draw_split(y, trial.design, *key, names)
        check_sizes(y, split, trial.design, names)
    elif data.parts is None:
        raise ValueError(f"Data set {protocol.dataset} has no parts for a fixed split.")
    else:
        split = draw_fixed(y, data.parts, protocol.roles, trial.design, key, names)
    train = np.concatenate([split.labelled, split.unlabelled])
    codes, labelled = split.codes(y[train]).astype(np.int32), len(split.labelled)
    shown = np.where(np.arange(len(train)) < labelled, codes, -1)
    theta = np.array(np.mean(codes[labelled:] >= 0))
    return (
        Visible(train.astype(np.int32), shown, split.test.astype(np.int32)),
        Secret(split.known, y[train], y[split.test], codes, split.codes(y[split.test]), theta),
    )


def features(data: Dataset, protocol: Protocol, trial: Trial, visible: Visible) -> tuple[Any, Any]:
    """The training rows and the test rows, as a method gets them."""
    train, test = filled(data.X[visible.train], data.X[visible.test])
    if strength := trial.setting.get("drift"):
        rng = np.random.default_rng(derive_seed(trial.seed, "drift"))
        train, test = drifted(train, visible.y, test, strength, rng)
    return scale_to_unit(train, test) if protocol.scale and data.scale else (train, test)


def table_rows(data: Dataset, trial: Trial, visible: Visible) -> tuple[Any, Any]:
    """The same rows, neither encoded nor scaled."""
    if trial.setting.get("drift"):
        raise DeclinedError("Simulated drift moves features, and this method takes a table.")
    if data.columns is None:
        return data.X[visible.train], data.X[visible.test]
    train, test = (data.table.iloc[rows] for rows in (visible.train, visible.test))
    return train.reset_index(drop=True), test.reset_index(drop=True)  # a file's order can betray
