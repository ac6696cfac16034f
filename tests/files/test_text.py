"""Free text, through TF-IDF and through a tiny sentence embedder that is made here."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from eulac._features import Encoder
from eulac._features.text_embedder import TextEmbedder
from eulac._tables import read_table

from .weekly import BATCH, FORTY, LABELLED, LABELS, TRUTH, fit, predict, refusal, save

TOPICS = {
    "ash": ["card", "lost", "stolen", "wallet"],
    "birch": ["transfer", "pending", "late", "money"],
    "cedar": ["pin", "blocked", "reset", "code"],
    "augmented": ["crypto", "buy", "bitcoin", "coins"],
}
FILLERS = ["please", "help", "my", "the", "today", "again"]
FIT = ("fit", "labelled.csv", "batch.csv", "--label", "kind", "-o", "model")


def messages(kinds, seed):
    rng = np.random.default_rng(seed)
    pairs = ((rng.choice(FILLERS, 2), rng.permutation(TOPICS[kind])) for kind in kinds)
    return [f"{start}, {' '.join(words)} {end}" for (start, end), words in pairs]


@pytest.fixture(autouse=True)
def texts(folder):
    save(pd.DataFrame({"message": messages(LABELS, 0), "kind": LABELS}), "labelled.csv")
    Path("batch.csv").write_text("\n".join(["message", *messages(TRUTH, 1)]))


def recorded():
    return zipfile.ZipFile("model").read("model.json").decode()


def test_without_the_extra_words_are_counted_with_a_note(monkeypatch):
    monkeypatch.setattr(TextEmbedder, "is_installed", lambda: False)
    result = fit("--text", "message")
    assert result.new_rows == FORTY
    assert "eulac[text]" in result.said
    assert '"tfidf"' in recorded()
    assert predict().right


def test_text_beside_numbers():
    save(LABELLED.assign(message=messages(LABELS, 0)), "labelled.csv")
    save(BATCH.assign(message=messages(TRUTH, 1)), "batch.csv")
    assert not fit("--text", "message", "--embedder", "tfidf").warnings
    assert predict().right


def test_undeclared_text_is_refused_with_the_remedy():
    assert "--text" in refusal(*FIT)


def test_one_column_of_sentences_is_never_split():
    lines = ["one, two; three", "four five"] * 1500 + ["a\tb|c"]
    Path("one.tsv").write_text("\n".join(["text", *lines]))
    assert read_table("one.tsv", ["text"]).array("text").to_pylist() == lines


@pytest.fixture
def tiny():
    """A folder with a model that sums a random vector for each word."""
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding
    from tokenizers import Tokenizer, models, pre_tokenizers

    words = ["?", *FILLERS, *(word for topic in TOPICS.values() for word in topic)]
    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(words)}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    weights = np.random.default_rng(0).normal(size=(len(words), 16)).astype(np.float32)
    modules = [StaticEmbedding(tokenizer, embedding_weights=weights)]
    SentenceTransformer(modules=modules).save("tiny", create_model_card=False)
    return Path("tiny").resolve()


@pytest.mark.extra("sentence_transformers")
def test_an_embedder_from_a_folder(tiny):
    assert fit("--text", "message", "--embedder", "tiny").new_rows == FORTY
    assert json.dumps(str(tiny)) in recorded()
    assert predict().right
    frame = pd.DataFrame({"message": ["lost card", "card lost", "pin"]})
    rows = Encoder(text=["message"], embedder="tiny").fit_transform(frame)
    assert (rows @ rows[0])[:2] == pytest.approx(1, abs=1e-6)
    assert rows[2] @ rows[0] < 0.9


@pytest.mark.extra("sentence_transformers")
def test_code_that_comes_with_an_embedder_is_never_run(tiny):
    (tiny / "extra.py").write_text("open('ran', 'w').close()\nclass Module: pass\n")
    modules = json.loads((tiny / "modules.json").read_text())
    (tiny / "modules.json").write_text(json.dumps([modules[0] | {"type": "extra.Module"}]))
    assert "cannot be loaded" in refusal(*FIT, "--text", "message", "--embedder", "tiny")
    assert not Path("ran").exists()
