"""Choosing how to encode a column of text, by how well the labelled classes are told apart."""

from collections.abc import Sequence
from pathlib import PurePath

import numpy as np
from sklearn.metrics.pairwise import linear_kernel

from .._core.rows import Rows
from .._tables.cells import texts
from .._tables.notes import note
from .._tables.table import Table
from .text import UNREAD, Sentences, learn_sentences
from .text_embedder import ENGLISH, MULTILINGUAL, TFIDF, TextEmbedder
from .tfidf import Words, learn_words

TRIED_TEXTS = 500  # labelled ones, and as many others
TRIED_CLASSES = 50  # so that a text has others of its class in the sample
TIE = 0.03  # so small a lead of TF-IDF over the English model is not worth a second download


def title(part: Sentences | Words) -> str:
    if isinstance(part, Words):
        return "TF-IDF"
    return PurePath(part.model).name + " with TF-IDF" * bool(part.words)


def mean_average_precision(X: Rows, labels: np.ndarray) -> float:
    """Of finding the rest of each row's class by similarity. 1 if there is nothing to find.

    Unlike a classifier's accuracy, it asks for whole classes to lie together, as a new one must.
    """
    if not len(labels):
        return 1
    similarity = linear_kernel(X)
    np.fill_diagonal(similarity, -np.inf)
    hits = labels[np.argsort(-similarity, axis=1, kind="stable")[:, :-1]] == labels[:, None]
    hits = hits[hits.any(axis=1)]
    precisions = hits.cumsum(axis=1) / np.arange(1, len(labels))
    return float(np.mean(precisions.mean(axis=1, where=hits))) if len(hits) else 1


def _samples(cells: np.ndarray, labels: np.ndarray) -> tuple[list[str], np.ndarray, list[str]]:
    """Distinct labelled texts, their labels, and other texts; whatever the order of the rows."""
    rng = np.random.default_rng(0)
    rows = np.flatnonzero((cells != "") & (labels != ""))
    rows = rng.permutation(rows[np.unique(cells[rows], return_index=True)[1]])
    rows = rows[np.isin(labels[rows], [*dict.fromkeys(labels[rows])][:TRIED_CLASSES])][:TRIED_TEXTS]
    others = rng.permutation(np.unique(cells[(cells != "") & (labels == "")]))[:TRIED_TEXTS]
    return cells[rows].tolist(), labels[rows], others.tolist()


def _best(name: str, cells: np.ndarray, labels: np.ndarray) -> Sentences | Words:
    labelled, classes, others = _samples(cells, labels)
    words = learn_words(cells.tolist(), name)
    tried: list[tuple[float, Sentences | Words]] = []
    unable = []

    def score(part: Sentences | Words) -> float:
        value = mean_average_precision(part.encode(labelled), classes) if labelled else 1
        tried.append((value, part))
        return value

    def try_model(model: str) -> tuple[Sentences, float]:
        part, unread = learn_sentences(name, model, [*labelled, *others])
        if unread <= UNREAD.doubt_above or not words:
            return part, score(part)
        unable.append(f"{title(part)} cannot read {unread:.0%} of the texts")
        return part, -np.inf

    best, english = try_model(ENGLISH)
    chosen: Sentences | Words = best
    if words and score(words) > english + TIE:
        try:
            score(try_model(MULTILINGUAL)[0].model_copy(update={"words": words}))
        except ValueError as error:
            note(f"Column {name!r} may be read better by a multilingual model, but {error}")
        chosen = max(tried, key=lambda pair: pair[0])[1]
    ranked = sorted(tried, key=lambda pair: -pair[0])
    scores = ", ".join(f"{title(part)} {value:.2f}" for value, part in ranked)
    reasons = [f"mean average precision on the labelled classes: {scores}"]
    chosen.reason = "; ".join(reasons * (len(set(classes)) > 1) + unable)
    return chosen


def learn_text(
    tables: Sequence[Table], name: str, model: str | None, labels: np.ndarray
) -> Sentences | Words:
    """``labels`` has one for each row of the tables, which is "" on unlabelled rows."""
    cells = np.concatenate([texts(table, name) for table in tables])
    if not any(cells[: len(tables[0])]):
        raise ValueError(f"{tables[0].source} has no text in column {name!r}.")
    if model is None and TextEmbedder.is_installed():
        return _best(name, cells, labels)
    if model is None:
        note(
            f"Column {name!r} is encoded by its words (TF-IDF). A sentence embedder finds new "
            "classes much better: `pip install 'eulac[text]'`."
        )
    elif model != TFIDF:
        return learn_sentences(name, model, [next(filter(None, cells))])[0]
    if not (words := learn_words(cells.tolist(), name)):
        raise ValueError(f"the texts in column {name!r} have no word in common.")
    return words
