"""What the served page can ask of a monitor. Nothing here knows of HTTP."""

import base64
import hashlib
import json
import threading
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from .._features.images import thumbnail
from .._monitor.history import History, opened
from .._monitor.monitor import Monitor
from . import map as row_map
from .monitored import SKIPPED, Edition, latest_round, place, places
from .rescan import Rescan
from .rows import legible

MOST_ROWS = 200_000
SIDE, LARGE_SIDE = 192, 512  # of an image, in pixels

Name = Annotated[str, Field(max_length=1000)]
RowKey = Annotated[str, Field(pattern=r"^\d{1,9}-\d{1,9}$")]


class Decision(BaseModel):
    kind: Literal["name", "mute", "merge", "label"]
    group: int = -1
    into: int = -1
    name: Name = ""
    rows: list[RowKey] = []
    without: list[RowKey] = []


class Undo(BaseModel):
    id: int


class Batch(BaseModel):
    batch: int


class Draw(Batch):
    count: Annotated[int, Field(gt=0, le=2000)]


class Answer(BaseModel):
    key: Name
    name: Name


class Desk:
    """Every decision goes straight to the monitor, so this holds nothing that could be lost."""

    def __init__(self, monitor: Monitor):
        self.monitor, self.rescan = monitor, Rescan(monitor.folder)
        self._lock, self._map_lock, self._name = threading.Lock(), threading.Lock(), ""
        self._map = cache(self._draw_map)
        self.content()

    def _edition(self, history: History) -> tuple[str, Edition, bytes]:
        """Its name, itself and its JSON. Where rows are left out, an audit's must be added."""
        with self._lock:
            batch = history.batch(None)
            audit = latest_round(history, batch)[1][-1:]
            if not self._name or self._name != _name(history, self._current[0], audit):
                edition = Edition(history, batch, MOST_ROWS, places, with_earlier=True)
                self._name = _name(history, edition, audit)
                content = edition.content(history) | {"edition": self._name, "id": "monitor"}
                self._current: tuple[Edition, bytes] = edition, json.dumps(content).encode()
                self._map.cache_clear()
            return self._name, *self._current

    def content(self) -> bytes:
        with opened(self.monitor.folder) as history:
            return self._edition(history)[2]

    def state(self) -> dict[str, Any]:
        with opened(self.monitor.folder) as history:
            name, edition, _ = self._edition(history)
            told = {"edition": name, "revision": history.revision}
            return edition.state(history, self.monitor.folder) | told

    def map(self, edition: str) -> dict[str, list]:
        with self._map_lock:
            return self._map(edition)

    def _draw_map(self, wanted: str) -> dict[str, list]:
        with opened(self.monitor.folder) as history:
            name, edition, _ = self._edition(history)
            if name != wanted:
                raise ValueError("The monitor has changed. Reload the page to see the map.")
            points = edition.points(history)
        return row_map.draw(*points)

    def image(self, key: str, is_large: bool) -> bytes:
        """Empty unless the row is on the page and has an image that can be read."""
        edition, (batch, position) = self._current[0], place(key)
        (number,) = edition.numbers(batch, [position])
        if number < 0 or not edition.rows.paths:
            return b""
        address = thumbnail(edition.rows.paths[number], LARGE_SIDE if is_large else SIDE)
        return base64.b64decode(address.partition(",")[2])

    def progress(self) -> dict[str, Any]:
        with opened(self.monitor.folder) as history:
            return self.rescan.progress() | {"revision": history.revision}

    def decide(self, asked: Decision) -> dict[str, Any]:
        monitor, name, without = self.monitor, legible(asked.name), [*map(place, asked.without)]
        if asked.kind == "merge":  # with a named group, that is to take its name
            with opened(monitor.folder) as history:
                name = history.names.get(history.group(asked.into), "")
        if asked.kind == "label":
            made = monitor.label_rows(dict.fromkeys(map(place, asked.rows), name))
        elif asked.kind == "mute":
            made = monitor.mute(asked.group)
        elif asked.kind == "name" or name:
            made = monitor.name(asked.group, name, without)
        else:
            if without:
                monitor.untick(asked.group, without)
            made = monitor.merge(asked.group, asked.into)
        return {"id": made.number, "sentence": legible(made.sentence)}

    def undo(self, asked: Undo) -> None:
        self.monitor.undo(asked.id)

    def audit(self, asked: Draw) -> None:
        self.monitor.draw_audit(asked.count, asked.batch)

    def answer(self, asked: Answer) -> None:
        self.monitor.answer_audit(asked.key, "" if asked.name == SKIPPED else legible(asked.name))

    def scan(self, asked: Batch) -> dict[str, Any]:
        self.rescan.start(asked.batch)
        return self.rescan.progress()


def _name(history: History, edition: Edition, audit: list[list[str]]) -> str:
    identity = json.dumps([history.scans, history.batches, edition.is_whole or audit])
    return hashlib.sha256(identity.encode()).hexdigest()[:16]
