"""The page of ``eulac fit --report``: the summary, a map of the rows and the most novel ones."""

from html import escape

import numpy as np
from sklearn.manifold import TSNE

from .._core.rows import Rows, subsample
from .._kernels.distances import squared_distances
from ..io.markup import Table
from ..io.page import page
from .inputs import Input
from .model_file import Model

MAPPED_ROWS, LISTED_ROWS, LISTED_COLUMNS = 1500, 25, 12
COLOURS = ["#0072B2", "#009E73", "#E69F00", "#56B4E9", "#CC79A7", "#332288", "#999933", "#777777"]
NEW_COLOUR = "#D55E00"
SIZE = 640
NOVELTY_SCALE = (
    "Novelty runs from about -2 (surely known) to about 2 (surely new), and is larger still far "
    "from all rows. The order among surely new rows means little."
)


def _mark(x: float, y: float, code: int, labelled: bool, title: str) -> str:
    place = f'transform="translate({x:.1f} {y:.1f})"'
    if code < 0:
        shape = f'<path d="M-3 -3L3 3M-3 3L3 -3" stroke="{NEW_COLOUR}" stroke-width="1.8"/>'
    else:
        colour = COLOURS[code % len(COLOURS)]
        shape = f'<circle r="2.8" stroke="{colour}" fill="{colour if labelled else "white"}"/>'
    return f"<g {place}><title>{escape(title)}</title>{shape}</g>"


def _map(
    X: Rows, codes: np.ndarray, labelled: np.ndarray, titles: list[str], names: np.ndarray
) -> str:
    embedding = TSNE(
        perplexity=min(30, (len(codes) - 1) / 3),
        metric="precomputed",
        init="random",
        max_iter=500,
        random_state=0,
    )
    places = embedding.fit_transform(np.sqrt(squared_distances(X)))
    places = 10 + (SIZE - 20) * (places - places.min(axis=0)) / (np.ptp(places, axis=0) + 1e-12)
    marks = [_mark(*row) for row in zip(*places.T, codes, labelled, titles, strict=True)]
    for line, code in enumerate([-1, *range(min(len(names) - 1, 30))], 1):
        marks.append(_mark(SIZE + 30, 20 * line, code, True, ""))
        marks.append(f'<text x="{SIZE + 42}" y="{20 * line + 5}">{escape(names[code])}</text>')
    box = f'viewBox="0 0 {SIZE + 220} {SIZE}" width="{SIZE + 220}"'
    return f'<svg {box} role="img" aria-label="Map of the rows">{"".join(marks)}</svg>'


def report(
    model: Model, summary: Table, X: Rows, y: np.ndarray, predicted: np.ndarray, data: Input
) -> str:
    names, known = model.label_names(), int((y >= 0).sum())
    shown, codes = (
        subsample(y, MAPPED_ROWS, np.random.default_rng(0)),
        np.append(y[:known], predicted),
    )
    titles = [
        names[codes[row]] + (f", line {data.frame.index[row - known]}" if row >= known else "")
        for row in shown
    ]
    novelty = model.estimator.novelty_score(X[known:])
    frame = data.frame.iloc[:, :LISTED_COLUMNS]
    most_novel = [
        [
            str(frame.index[row]),
            names[predicted[row]],
            f"{novelty[row]:.2f}",
            *map(str, frame.iloc[row]),
        ]
        for row in np.argsort(-novelty, kind="stable")[:LISTED_ROWS]
    ]
    return page(
        f"What is new in {data.source}",
        [
            summary.html(),
            "<h2>Map</h2><figure>",
            _map(X[shown], codes[shown], shown < known, titles, names),
            f"<figcaption>{len(shown)} rows placed by t-SNE: neighbours are alike, but long "
            "distances mean little. One class may form several islands, such as one per value of "
            "a text column. Filled circles are labelled; hollow ones and crosses are predictions. "
            "Point at a row for its line.</figcaption></figure>",
            "<h2>The most novel rows</h2>",
            Table(
                NOVELTY_SCALE, ["Line", "Prediction", "Novelty", *frame.columns], most_novel
            ).html(),
        ],
    )
