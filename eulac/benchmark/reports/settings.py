"""How an experiment is shown: the keys of its config entry, and the view that a run stores."""

import re
from collections.abc import Collection, Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from ..evaluate.own import OwnMetric
from ..evaluate.registry import METRICS, Metric
from ..record import Names
from ..results.columns import FIRST, OPTIONAL
from .kinds import KINDS, Kind


class Published(BaseModel):
    """Figures from the literature. They stand beside ours, and are neither tested nor ranked."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    source: str = Field(description="Where the figures are printed.")
    note: str = Field("", description="How their protocol differs.")
    metric: str | None = Field(None, description="By default the experiment's.")
    values: dict[str, float | dict[str, float]] = Field(
        description="In the table's unit, by data set and then by the varied setting's value."
    )


class ReportSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    show: str = Field(description=f"What is drawn from the trials: {', '.join(KINDS)}.")
    reference: str | None = Field(
        None, description="The method that the others are tested against."
    )
    metric: str = Field("macro_f1", description="The metric that is shown, tested and ranked.")
    also: list[str] = Field([], description="Further metrics.")
    title: str | None = Field(None, description="Its heading in the report and the index.")
    caption: str | None = Field(None, description="The table's caption, as plain text.")
    note: str | None = Field(None, description="A footnote for its tables.")
    label: str | None = Field(None, pattern=r"^[A-Za-z0-9:_.-]+$", description="Its LaTeX label.")
    decimals: int | None = Field(None, ge=0, le=8, description="Digits after the point.")
    order: Literal["config", "score"] = Field("config", description="Of the methods.")
    transpose: bool = Field(False, description="Exchange the table's rows and columns.")
    deviations: bool = Field(True, description="Show standard deviations.")
    wide: bool = Field(False, description="Span both columns of a two-column paper.")
    width: float = Field(5.5, ge=2, le=20, description="Of the paper's line, in inches.")
    distinct: Names = Field([], description="For verdicts, data sets with well separated classes.")
    published: dict[str, Published] = Field({}, description="Figures from the literature.")

    @field_validator("show")
    @classmethod
    def _is_a_kind(cls, show: str) -> str:
        if show not in KINDS:
            raise ValueError(f"{show!r} is none of {', '.join(KINDS)}")
        return show

    @field_validator("also", mode="before")
    @classmethod
    def _from_text(cls, names: Any) -> Any:
        return re.findall(r"[^,\s]+", names) if isinstance(names, str) else names

    @property
    def kind(self) -> Kind:
        return KINDS[self.show]

    @property
    def keeps_scores(self) -> bool:
        return self.kind.keeps_scores

    @property
    def metric_names(self) -> list[str]:
        return list(dict.fromkeys([self.metric, *self.also]))

    def check_report(self, varied: Collection[str], own: Mapping[str, OwnMetric]) -> None:
        """Raise a ValueError that begins with the key at fault."""
        needed = self.kind.varies
        if isinstance(needed, range) and len(varied) not in needed:
            raise ValueError("vary: this kind of experiment varies one setting, or two")
        if isinstance(needed, tuple) and set(varied) != set(needed):
            raise ValueError(f"vary: this kind of experiment varies {' and '.join(needed)}")
        for name in own:
            taken = name in (*METRICS, *FIRST, *OPTIONAL, "row") or name.startswith("set_")
            if taken or not re.fullmatch(r"[A-Za-z]\w*", name):
                raise ValueError(f"metric: {name!r} is taken or is no plain word; rename yours")
        for name in self.metric_names:
            if name not in METRICS and name not in own:
                key = "metric" if name == self.metric else "also"
                raise ValueError(f"{key}: {name!r} is none of {', '.join([*METRICS, *own])}")
        for name, entry in self.published.items():
            if self.show != "table" or len(varied) > 1:
                raise ValueError("published: needs show: table, and at most one varied setting")
            if entry.metric not in (None, *self.metric_names):
                raise ValueError(f"published.{name}.metric: no table shows {entry.metric!r}")
            if any(isinstance(value, dict) != bool(varied) for value in entry.values.values()):
                shape = "a number for each value of the setting" if varied else "one number"
                raise ValueError(f"published.{name}.values: each data set needs {shape}")

    def view(self, **facts: Any) -> "View":
        shown = {name: getattr(self, name) for name in ReportSettings.model_fields}
        own = facts.pop("metrics", {})
        used = {name: own[name] for name in self.metric_names if name in own}
        return View(**shown, **facts, metrics=used)


class View(ReportSettings):
    """All that an experiment's tables and figures need besides the trials."""

    name: str
    methods: list[str]
    datasets: list[str]
    vary: list[str] = []
    extends: list[str] = []  # the experiments whose fits it reuses, nearest first
    given: dict[str, list[str]] = {}
    borrowed: list[str] = []  # methods whose trials were not run here, but are the published ones
    notes: dict[str, str | None] = {}
    metrics: dict[str, OwnMetric] = {}
    paper: bool = False  # it follows the paper's protocol, so the paper's figures compare

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, view: Any) -> Any:
        if isinstance(view, dict) and not isinstance(base := view.get("extends", []), list):
            return {"paper": view["show"] == "table", **view, "extends": [base] if base else []}
        return view

    def described(self, name: str) -> Metric:
        return self.metrics[name].described(name) if name in self.metrics else METRICS[name]

    @property
    def heading(self) -> str:
        return self.title or self.name.replace("_", " ")

    @property
    def measure(self) -> Metric:
        return self.described(self.metric)

    @property
    def settings(self) -> list[str]:
        return [f"set_{key}" for key in self.vary]

    @property
    def rivals(self) -> list[str]:
        """The methods that are tested and ranked: not those that see the hidden labels."""
        return [name for name in self.methods if "labels" not in self.given.get(name, [])]

    @property
    def beside_paper(self) -> bool:
        return self.paper and self.show == "table" and self.metric == "macro_f1" and not self.vary

    def headed_by(self, metric: str) -> "View":
        """The same trials under another metric, with files and a label of their own."""
        published = {
            name: entry
            for name, entry in self.published.items()
            if (entry.metric or self.metric) == metric
        }
        changes: dict[str, Any] = {"metric": metric, "also": [], "published": published}
        return (self if metric == self.metric else self.further(metric)).model_copy(update=changes)

    def further(self, suffix: str) -> "View":
        """For one more table of the same trials."""
        names = {"name": f"{self.name}_{suffix}", "label": self.label and f"{self.label}_{suffix}"}
        return self.model_copy(update=names | {"caption": None})
