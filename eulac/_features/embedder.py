"""Sentence embeddings from a model on the Hugging Face hub or in a folder."""

import sys
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from .._tables.notes import optional

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
TFIDF = "tfidf"  # in place of a model's name
REMEMBERED_TEXTS = (
    100_000  # a batch is fitted on and then predicted, and need not be embedded twice
)

_remembered: OrderedDict[tuple[str, str], np.ndarray] = OrderedDict()


def is_installed() -> bool:
    return find_spec("sentence_transformers") is not None


def is_at_hand(name: str) -> bool:
    """Whether the model's weights are in a folder or in the hub's cache. It loads nothing."""
    if Path(name).is_dir():
        return True
    hub = optional("huggingface_hub", "text", f"Embedding text with {name}")
    repository = name if "/" in name else f"sentence-transformers/{name}"
    with suppress(ValueError):  # not a name that the hub could have
        return any(
            isinstance(hub.try_to_load_from_cache(repository, weights), str)
            for weights in ("model.safetensors", "pytorch_model.bin")
        )
    return False


@cache
def load_model(name: str) -> Any:
    """No code that comes with a model is ever run."""
    library = optional("sentence_transformers", "text", f"Embedding text with {name}")
    optional("transformers.utils.logging", "text", name).disable_progress_bar()
    try:
        return library.SentenceTransformer(
            name, trust_remote_code=False, local_files_only=is_at_hand(name)
        )
    except Exception as error:  # the hub's client, torch and transformers each have their own
        raise ValueError(
            f"the embedder {name!r} cannot be loaded ({' '.join(str(error).split())[:300]}). Name "
            f"a model on the Hugging Face hub, a folder that holds one, or {TFIDF!r}."
        ) from None


def embed(texts: Sequence[str], name: str) -> np.ndarray:
    """A float32 row of length 1 for each text."""
    found = {text: _remembered[name, text] for text in texts if (name, text) in _remembered}
    if new := [text for text in dict.fromkeys(texts) if text not in found]:
        shown = sys.stderr.isatty() and len(new) > 500
        rows = load_model(name).encode(
            new, batch_size=64, normalize_embeddings=True, show_progress_bar=shown
        )
        for text, row in zip(new, rows.astype(np.float32), strict=True):
            found[text] = _remembered[name, text] = row
        while len(_remembered) > REMEMBERED_TEXTS:
            _remembered.popitem(last=False)
    return np.array([found[text] for text in texts])
