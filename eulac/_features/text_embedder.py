"""Sentence embeddings of texts of any length, and how much of each the model could read."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np
from sklearn.preprocessing import normalize

from .embedder import Embedder

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TFIDF = "tfidf"  # in place of a model's name
MOST_WINDOWS = 64
SPARE_TOKENS = 8  # of a window, since a word that it cuts may take more pieces

Spans = list[tuple[int, int]]


class Embeddings(NamedTuple):
    vectors: np.ndarray  # float32, of length 1
    unread: np.ndarray  # whether the model could not read most of the text
    cut: np.ndarray  # whether the text went on past the last window


def usual_prefix(name: str) -> str:
    """E5 models were trained with one, which their files do not state (Wang et al., 2022)."""
    return "query: " if re.search(r"(?i)\be5-(small|base|large)\b(?!-instruct)", name) else ""


@dataclass
class TextEmbedder(Embedder):
    """A text longer than the model's window is the mean of its windows, weighted by length."""

    prefix: str | None = None  # by default, the usual one
    windows: int = MOST_WINDOWS

    EXTRA, MODULES, UNIT, BATCH = "text", ("sentence_transformers",), " texts", 512

    def __post_init__(self) -> None:
        self.prefix = usual_prefix(self.name) if self.prefix is None else self.prefix

    def embed(self, texts: Sequence[str]) -> Embeddings:
        order = np.argsort([len(text) for text in texts])  # so that a batch needs little padding
        ordered = [texts[at] for at in order]
        recipe = repr(("text 1", self.prefix, self.windows))
        rows = self._rows(ordered, [text.encode() for text in ordered], recipe)[np.argsort(order)]
        return Embeddings(np.ascontiguousarray(rows[:, :-2]), rows[:, -2] > 0.5, rows[:, -1] > 0)

    def _hub_cache(self) -> str | None:
        return os.environ.get("SENTENCE_TRANSFORMERS_HOME")

    def _load(self, **options: Any) -> Any:
        from sentence_transformers import SentenceTransformer

        model = SentenceTransformer(self.name, **options)
        special = getattr(model.tokenizer, "all_special_ids", None)
        if special and len(model.tokenizer) <= len(special):  # the library makes up a blank one
            raise ValueError("its tokenizer's files are missing")
        return model

    def _run(self, model: Any, items: Sequence[str]) -> np.ndarray:
        room = int(min(model.max_seq_length or np.inf, 2**31)) - 2  # less the special tokens
        windows, weights, starts, facts = list[str](), list[int](), [], []
        for text, (spans, unknown) in zip(items, _tokens(model.tokenizer, items), strict=True):
            step = room if len(unknown) <= room else max(1, room - SPARE_TOKENS)
            firsts = range(0, max(1, len(spans)), step)[: self.windows]
            edges = [0, *(spans[at][0] for at in firsts[1:]), len(text)]
            starts.append(len(windows))
            windows += [text[start:end] for start, end in pairwise(edges)]
            weights += [max(1, min(step, len(spans) - at)) for at in firsts]
            facts.append((unread_share(text, spans, unknown), len(unknown) > firsts[-1] + room))
        vectors = model.encode(
            windows,
            prompt=self.prefix or None,
            batch_size=64,
            normalize_embeddings=True,
            show_progress_bar=False,
        ).astype(np.float32)
        sums = np.add.reduceat(vectors * np.array(weights)[:, None], starts)
        return np.hstack([normalize(sums), facts])


def _tokens(tokenizer: Any, texts: Sequence[str]) -> Iterator[tuple[Spans, list[bool]]]:
    """For each text, its tokens' places if the tokenizer tells them, and which are unknown."""
    for text in texts:
        if callable(tokenizer):  # that of transformers
            found = tokenizer(text, add_special_tokens=False, truncation=False, verbose=False)
            spans = found.encodings[0].offsets if found.encodings else []
            tokens, unknown = found["input_ids"], tokenizer.unk_token_id
        else:  # that of a static embedding
            found = tokenizer.encode(text, add_special_tokens=False)
            spans, tokens = found.offsets, found.ids
            unknown = tokenizer.token_to_id(getattr(tokenizer.model, "unk_token", None) or "")
        yield spans, [token == unknown for token in tokens]


def unread_share(text: str, spans: Spans, unknown: Sequence[bool]) -> float:
    """The share of the characters that are in unknown tokens, or in words spelt letter by letter.

    An English model knows the Arabic and Cyrillic letters, but none of their words.
    """

    def is_letter(span: tuple[int, int]) -> bool:
        piece = text[slice(*span)].strip()
        return len(piece) == 1 and piece.isalpha() and unicodedata.east_asian_width(piece) != "W"

    lost = {span for span, flag in zip(spans, unknown, strict=False) if flag}
    for letters, group in groupby(spans, is_letter):
        if letters and len(run := list(group)) > 3:
            lost.update(span for a, b in pairwise(run) if a[1] >= b[0] for span in (a, b))
    return sum(end - start for start, end in lost) / max(1, sum(b - a for a, b in set(spans)))
