"""A sample of the rows, placed in the plane."""

from dataclasses import dataclass

import numpy as np
from sklearn.manifold import TSNE

from .._scan import describing, wording
from .._scan.findings import Findings
from .._scan.fitting import Fitted
from .._scan.sampling import stage
from .._scan.sketch import sketch
from ..discovery import KNOWN

MOST_NEW, MOST_KNOWN, MOST_LABELLED = 600, 900, 500


@dataclass
class Point:
    x: float  # from 0 to 1, as is y
    y: float
    group: int
    known: int  # the best known class
    labelled: bool
    novelty: float
    file: int
    place: str  # in the file
    glimpse: str
    cells: list[str]


@dataclass
class Map:
    points: list[Point]
    columns: list[str]
    files: list[str]


def evenly(rows: np.ndarray, kinds: np.ndarray, most: int) -> np.ndarray:
    """At most so many rows. Small kinds get more than their share, so that each one shows."""
    rows = np.random.default_rng(0).permutation(rows)
    _, kind, sizes = np.unique(kinds[rows], return_inverse=True, return_counts=True)
    order = np.argsort(kind, kind="stable")
    rank = np.arange(len(rows)) - (sizes.cumsum() - sizes)[kind[order]]
    return rows[order[np.argsort(rank / np.sqrt(sizes[kind[order]]), kind="stable")[:most]]]


def _places(rows: np.ndarray) -> np.ndarray:
    # t-SNE starts from two principal components, and fails where the rows do not span them.
    rows = np.pad(rows, [(0, 0), (0, 1)]).astype(float)
    rows += np.random.default_rng(0).normal(0, 1e-4 * (rows.std() or 1), rows.shape)
    embedding = TSNE(perplexity=min(30, (len(rows) - 1) / 3), max_iter=400, random_state=0)
    places = embedding.fit_transform(rows).astype(float)
    return (places - places.min(axis=0)) / (np.ptp(places, axis=0) + 1e-12)


def draw(fitted: Fitted, found: Findings) -> Map:
    columns = describing.shown_columns(fitted, found.groups)
    (group, best, novelty), hidden = fitted.answers, fitted.hidden
    rows = np.concatenate(
        [
            evenly(np.flatnonzero(~hidden), best, MOST_LABELLED),
            evenly(np.flatnonzero(hidden & (group == KNOWN)), best, MOST_KNOWN),
            evenly(np.flatnonzero(group != KNOWN), group, MOST_NEW),
        ]
    )
    with stage("Drawing the map"):
        places = _places(getattr(fitted.model.estimator, "_space", sketch)(fitted.X[rows]))
    points = [
        Point(
            x=round(float(place[0]), 4),
            y=round(float(place[1]), 4),
            group=int(group[row]),
            known=int(best[row]),
            labelled=not hidden[row],
            novelty=round(float(novelty[row]), 3),
            file=int(fitted.origin[row]),
            place=f"{example.unit} {example.line}",
            glimpse=wording.glimpse(example, 60),
            cells=[example.cells.get(name, "") for name in columns],
        )
        for row, place, example in zip(
            rows, places, describing.examples(fitted, rows, columns), strict=True
        )
    ]
    return Map(points, columns, [sample.table.source for sample in fitted.samples])
