"""An experiment's trials on one data set."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import product
from typing import Any

from ..keys import derive_seed, digest
from ..paths import slug
from ..record import Record
from .design import Classes, Design
from .fixed import Roles

PARAMETER = "params."  # a varied key that begins so is an argument of the methods


@dataclass(frozen=True)
class Trial:
    setting: dict[str, Any]  # the values that the experiment varies
    design: Design
    configuration: int
    sample: int
    seed: int  # for the methods

    @property
    def split(self) -> str:
        return f"{digest(asdict(self.design))}-{self.configuration}-{self.sample}"

    @property
    def name(self) -> str:
        varied = "".join(
            f"{key}={slug(value) if isinstance(value, str) else value}_"
            for key, value in sorted(self.setting.items())
        )
        return f"{varied}c{self.configuration}_s{self.sample}"


class Protocol(Record):
    """All that decides the trials of one experiment on one data set."""

    dataset: str
    seed: int = 0
    samples: int = 1
    sizes: dict[str, int] = {}
    known: Classes | None = None
    hidden: Classes | None = None
    roles: Roles | None = None  # without them the split is simulated
    scale: bool = True
    vary: dict[str, list[Any]] = {}
    keep_scores: bool = False

    @property
    def draws_classes(self) -> bool:
        """Whether one configuration's known classes can differ from another's."""
        if {"known", "known_share"} & set(self.vary):
            return True
        chosen = self.hidden if self.known is None else self.known
        return self.roles is None if chosen is None else not isinstance(chosen, list)

    def design(self, setting: dict[str, Any]) -> Design:
        sizes: dict[str, Any] = dict.fromkeys(["labelled", "unlabelled", "test"] * bool(self.roles))
        sizes |= self.sizes
        for kind in ("labelled", "unlabelled"):
            if count := setting.get(kind) or setting.get("rows"):
                sizes[kind] = count
        known = setting.get("known") or setting.get("known_share")
        return Design(
            **sizes,
            known=known or self.known,
            hidden=None if known else self.hidden,
            theta=1 - setting["new_share"] if "new_share" in setting else setting.get("theta_true"),
            shift=setting.get("shift"),
            batch=setting.get("batch"),
            new_classes=setting.get("new_classes"),
        )

    def trials(self, configurations: range) -> Iterator[Trial]:
        for configuration, sample, *values in product(
            configurations, range(self.samples), *self.vary.values()
        ):
            setting = dict(zip(self.vary, values, strict=True))
            seed = derive_seed(self.seed, self.dataset, configuration, sample, "method")
            yield Trial(setting, self.design(setting), configuration, sample, seed)


def batch_range(batch: str) -> range:
    first, last = map(int, batch.split("-"))
    return range(first, last + 1)
