"""What a run says when it ends."""

import sys
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from ..results.trials import read_trials
from .files import items
from .settings import View
from .shown import failure_notes, trials_of
from .tables import TABLES

Shown = Iterable[tuple[View, Sequence[str | Path]]]  # each with its files of scores
PLAIN = dict(zip("•◦±†‡¶§θ–", ["+", "o", "+-", "^", "^^", "#", "!", "theta", "-"], strict=True))


def printable(text: str) -> str:
    """The text in characters that standard output can take, such as those of cp1252."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    spare = {ord(c): plain for c, plain in PLAIN.items() if not c.encode(encoding, "ignore")}
    return text.translate(spare).encode(encoding, "backslashreplace").decode(encoding)


def closing_text(folder: str | Path, shown: Shown, whole: bool) -> str:
    lines: list[str] = []
    for view, files in shown:
        trials = trials_of(read_trials(files), view)
        if view.show in ("table", "summary", "verdicts"):
            for item in islice(items(view), len(view.kind.tables)):
                table = TABLES[item.function](trials, item.view).table(item.view)
                lines += ["", f"{item.name}: {table.text()}"]
        else:
            lines += [f"{view.name}: {note}" for note in failure_notes(trials)]
    where = f"Results are in {folder}/" + ("; start with report.html" if whole else "")
    return printable("\n".join([*lines, "", where]))
