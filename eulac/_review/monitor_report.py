"""A monitor's batch as one offline file. It is made from the store, so it shows the history too."""

from pathlib import Path
from typing import Any

import numpy as np

from .._monitor import auditing
from .._monitor.history import opened
from .._monitor.result import MonitorResult
from .._scan.returned import keys_of
from . import map as row_map
from .audit import next_keys, offline_round
from .command import next_monitor_commands
from .monitored import Edition
from .page import page
from .report import MOST_IMAGES, MOST_ROWS, for_offline


def monitor_report(result: MonitorResult, path: Any) -> str:
    folder, batch = Path(result.folder), result.batch
    with opened(folder) as history:
        most = MOST_IMAGES if history.settings.image else MOST_ROWS
        edition = Edition(
            history, batch, most, lambda *given: keys_of(*given[2:]), with_earlier=False
        )
        content, state = edition.content(history), edition.state(history, folder)
        points, label = edition.points(history), history.settings.label
        drawn = auditing.rounds(history, batch)[len(auditing.finished(history, batch)) :]

    # A batch that came again may be sorted, and an audit goes by the rows' places.
    keys = drawn[0] if drawn else [] if result.repeated else next_keys(result.fitted)
    numbers = edition.numbers(batch, np.array([auditing.key_of(key).position for key in keys]))
    audit = offline_round(keys, numbers.tolist()) if keys and (numbers >= 0).all() else None
    rows = content["rows"]
    for row, name in state["labels"]:
        rows["names"] += [] if name in rows["names"] else [name]
        rows["labelled"][row], rows["best"][row] = 1, rows["names"].index(name)
    content |= {
        "summary": state["summary"],
        "decided": [(group, own | {"decision": None}) for group, own in state["groups"]],
        "answered": state["answers"] if drawn else [],
        "map": row_map.draw(*points),
        "next": next_monitor_commands(folder, batch, path),
    }
    return page(for_offline(content, edition.rows, audit, label, []))
