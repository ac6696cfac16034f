"""A scan as one file that works offline."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from .._features.images import thumbnail
from .._scan import describing
from .._scan.answers import answered_blocks
from .._scan.auditing.reading import AUDIT_KEY
from .._scan.columns import spaced, used
from .._scan.findings import Findings
from .._scan.fitting import Fitted
from .._scan.returned import KEY, has_vectors, keys_of
from .._scan.sampling import stage
from .._scan.sketch import sketch
from .._scan.wording import listed
from ..discovery import KNOWN
from . import map as row_map
from . import summary
from .audit import next_keys, offline_round
from .command import next_scan
from .page import page
from .rows import Rows, class_examples, legible, most_rows

MOST_ROWS, MOST_IMAGES = 100_000, 5000
SIDE, AUDIT_SIDE = 96, 256  # of a thumbnail, in pixels


def report(found: Findings, fitted: Fitted, path: Any) -> str:
    return page(content(found, fitted) | {"next": next_scan(fitted.request, path)})


def content(found: Findings, fitted: Fitted) -> dict[str, Any]:
    gathered, request, (group, best, _) = fitted.gathered, fitted.request, fitted.answers
    first = gathered.batches[0].sample.table
    hints = [first.find(name) for name in (request.keep_prediction, request.confidence) if name]
    rows = Rows(
        describing.shown_columns(fitted, found.groups),
        gathered.text,
        gathered.image,
        hints,
        used(fitted.encoder),
    )

    most = most_rows(
        first.take(spaced(len(first))), rows, MOST_IMAGES if rows.images else MOST_ROWS
    )
    total = sum(own.source.rows or 0 for own in gathered.batches)
    drawn = row_map.chosen(group, best, ~fitted.hidden)
    wanted = [drawn, class_examples(np.flatnonzero(~fitted.hidden), best)]
    if is_whole := total <= most:
        _add_batches(rows, fitted)
    else:
        new = row_map.evenly(np.flatnonzero(group != KNOWN), group, most // 2)
        others = np.random.default_rng(0).permutation(np.flatnonzero(fitted.hidden))
        wanted += [new, others[~np.isin(others, new)][: most - len(new)]]
    numbers = _add_fitted(rows, fitted, np.unique(np.concatenate(wanted)))

    keys = next_keys(fitted) if is_whole else []
    audit = offline_round(keys, None) if keys else None
    vectors = getattr(fitted.model.estimator, "_space", sketch)(fitted.X[drawn])
    batches = [summary.batch(own.file, own) for own in found.batches]
    groups = [
        summary.group(found, own, [batch.group_sizes[at] for batch in found.batches])
        for at, own in enumerate(found.groups)
    ]
    told = {
        "title": legible(listed([own.file for own in found.batches], 3)),
        "summary": summary.summary(found, batches, groups),
        "rows": rows.content() | {"whole": is_whole},
        "map": row_map.draw(numbers[drawn], vectors),
        "naming": {
            "known": sorted(gathered.known),
            "nameless": fitted.model.augmented_label,
            "keepCase": request.keep_case,
        },
    }
    return for_offline(told, rows, audit, gathered.label or "label", _carried(fitted, rows))


def for_offline(
    told: dict[str, Any], rows: Rows, audit: dict[str, Any] | None, label: str, carried: list[int]
) -> dict[str, Any]:
    """Adds what a server would give on demand. The browser keeps decisions under ``id``."""
    identity = json.dumps([rows.values, audit and audit["keys"]])
    return told | {
        "id": hashlib.sha256(identity.encode()).hexdigest()[:16],
        "audit": audit,
        "pictures": _pictures(rows, audit),
        "download": {"label": label, "rowKey": KEY, "auditKey": AUDIT_KEY, "columns": carried},
    }


def _add_batches(rows: Rows, fitted: Fitted) -> None:
    """Every row, so that its number on the page is its position in an audit."""
    blocks = answered_blocks(fitted)
    for batch in fitted.gathered.batches:
        start = 0
        while start < (batch.source.rows or 0):
            table, own = next(blocks)
            answers = own["group"], own["best_known"], own["novelty"]
            rows.add(
                table, keys_of(table, rows.columns), *answers, batch.labels(table, start) != ""
            )
            start += len(table)


def _add_fitted(rows: Rows, fitted: Fitted, wanted: np.ndarray) -> np.ndarray:
    """Adds those rows of X that are not there yet. Gives each wanted row's number on the page."""
    files = (rows.files[at][0] for at in rows.values["file"])
    there = {place: at for at, place in enumerate(zip(files, rows.values["line"], strict=True))}
    numbers = np.full(len(fitted.y), -1)
    for table, own in fitted.tables(wanted):
        numbers[own] = [there.get((table.source, line), -1) for line in table.lines.tolist()]
        if (missing := numbers[own] < 0).any():
            table, own = table.take(missing), own[missing]
            numbers[own] = len(rows) + np.arange(len(own))
            group, best, novelty = (values[own] for values in fitted.answers)
            labelled = ~fitted.hidden[own]
            keys = [""] * len(own) if labelled.all() else keys_of(table, rows.columns)
            rows.add(table, keys, group, fitted.model.classes_[best], novelty, labelled)
    return numbers


def _pictures(rows: Rows, audit: dict[str, Any] | None) -> list[str] | None:
    if not rows.images:
        return None
    sides = np.full(len(rows), SIDE)
    sides[audit["rows"] if audit else []] = AUDIT_SIDE
    with stage("Making thumbnails"), ThreadPoolExecutor() as pool:
        return [*pool.map(thumbnail, rows.paths, sides.tolist())]


def _carried(fitted: Fitted, rows: Rows) -> list[int]:
    """The page's columns that are features, if it has them all: such labels need no batch."""
    table = fitted.gathered.batches[0].sample.table
    if has_vectors(table) or rows.images or table.origin.numbered or not fitted.gathered.label:
        return []
    needed = [*fitted.gathered.columns, *used(fitted.encoder)]
    if not all(table.has(name) and table.find(name) in rows.columns for name in needed):
        return []
    return sorted({rows.columns.index(table.find(name)) for name in needed})
