"""The files that the command writes."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._tables import Table
from .._tables.address import Location
from .._tables.compression import content_ending
from .._tables.notes import optional
from . import destinations, parts
from .answers import write_answers
from .auditing.drawing import next_round
from .auditing.result import prices
from .fitting import Fitted
from .gathering import Gathered
from .result import ScanResult
from .to_label import blocks_to_label, worth_labelling
from .writing import aligned, write_blocks


@dataclass
class Outputs:
    rows: Location | None = None
    model: Location | None = None
    report: Location | None = None
    to_label: int | None = None
    audit: int | None = None
    to_label_file: Location | None = None  # by default a name that is free
    json: bool = False  # it takes standard output

    def check_paths(self, inputs: Sequence[Any], in_parts: bool = False) -> None:
        """Before anything is read. ``in_parts`` is for rows that a cluster writes."""
        if self.to_label and self.audit:
            raise ValueError("--audit and --to-label each write the file to label; give one.")
        if self.to_label_file and not (self.to_label or self.audit):
            raise ValueError("--to-label-file needs the number of rows: --to-label N or --audit N.")
        if destinations.STANDARD_OUTPUT in map(str, (self.model, self.report)):
            raise ValueError("a model or a report needs a file's name, not '-'.")
        named = [path for path in (self.model, self.report, self.to_label_file) if path]
        if self.rows and in_parts:
            parts.check_place(self.rows, [*inputs, *named])
        elif self.rows:
            named.insert(0, self.rows)
        destinations.check_paths(named, inputs, self.json)
        if (self.to_label or self.audit) and not self.to_label_file:
            destinations.check_writable(Path(".to_label.csv"))
        self._check_kinds()

    def _check_kinds(self) -> None:
        for path, check in (
            (self.model, destinations.check_model),
            (self.report, destinations.check_page),
            (self.to_label_file, destinations.check_to_label),
        ):
            if path:
                check(path)

    def check_contents(self, gathered: Gathered) -> None:
        """After the inputs are read, and before the fit."""
        sources = [batch.source for batch in gathered.batches]
        for path in filter(None, (self.rows, self.to_label_file)):
            if content_ending(path) == ".h5ad":
                if [source.format for source in sources] != ["h5ad"]:
                    raise ValueError(f"{path} needs one batch, an .h5ad file; write to .csv.")
                optional("anndata", "cells", f"Writing {path}")
        if self.rows:
            check = (
                parts.check_replaceable if gathered.request.scheduler else destinations.check_rows
            )
            check(self.rows, sources, gathered.label or "label")
            tables = [batch.sample.table for batch in gathered.batches]
            for table in tables[1:]:
                aligned(table, tables[0])

    def write(self, result: ScanResult) -> None:
        """Adds the files' names to the result."""
        fitted = result.fitted
        for batch in fitted.gathered.batches:
            batch.source.check_unchanged()
        self._check_kinds()  # someone may have saved one of these files during the fit
        if self.rows:
            write_answers(self.rows, fitted)
        if self.model:
            result.save(self.model)
        if self.report:
            result.to_html(self.report)
        result.files = [str(path) for path in (self.rows, self.model, self.report) if path]
        if self.to_label or self.audit:
            named = self.to_label_file
            with nullcontext(named) if named else destinations.free_path("to_label") as path:
                write_blocks(path, self._to_label(fitted, content_ending(path) == ".parquet"))
            result.files.append(str(path))
        if self.audit and not result.labels_needed:
            result.labels_needed = prices(result, fitted.gathered.audit)

    def _to_label(self, fitted: Fitted, keeps_lists: bool) -> Iterable[tuple[Table, dict]]:
        if self.audit:
            return next_round(fitted, self.audit, keeps_lists).blocks
        return blocks_to_label(fitted, worth_labelling(fitted, self.to_label or 0), keeps_lists)
