"""Slips in a batch that would silently make known rows look new, or hide new ones."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from .._tables.notes import listed, note

NAMED_COLUMNS = 3


@dataclass(frozen=True)
class Suspicion:
    text: str  # may use {column}, {share}, {rows}, {detail} and {source}
    above: float = 0  # the share of rows, beyond what the fitted rows had, that is worth a note
    least_rows: int = 1
    doubt_above: float = 1  # the share past which no verdict should rest on the rows


class Audit:
    """Counts over the blocks of a batch, so that each note comes once, with the whole share."""

    def __init__(self) -> None:
        self.rows, self.source = 0, ""
        self._counts: dict[Suspicion, Counter[str]] = defaultdict(Counter)
        self._facts: dict[tuple[Suspicion, str], tuple[str, float]] = {}

    def count(
        self, suspicion: Suspicion, column: str, rows: int, detail: str = "", usual: float = 0
    ) -> None:
        if rows:
            self._counts[suspicion][column] += int(rows)
            self._facts.setdefault((suspicion, column), (detail, usual))

    def blank(self) -> "Audit":
        return Audit()

    def merge(self, later: "Audit") -> None:
        self.rows, self.source = self.rows + later.rows, later.source or self.source
        for suspicion, counts in later._counts.items():
            self._counts[suspicion].update(counts)
        self._facts = later._facts | self._facts

    def warn(self) -> None:
        for suspicion, counts in self._counts.items():
            found = [
                (column, rows)
                for column, rows in counts.most_common()
                if rows / self.rows - self._facts[suspicion, column][1] > suspicion.above
                and self.rows >= suspicion.least_rows
            ]
            shown = found if len(found) <= NAMED_COLUMNS else found[:1]
            rest = [column for column, _ in found[len(shown) :]]
            for column, rows in shown:
                text = suspicion.text.format(
                    column=repr(column),
                    share=f"{rows / self.rows:.0%}",
                    rows=f"{rows:,}",
                    detail=self._facts[suspicion, column][0],
                    source=self.source,
                )
                text += f" Likewise in {listed(rest)}." if rest else ""
                note(text, doubt=rows / self.rows > suspicion.doubt_above)
