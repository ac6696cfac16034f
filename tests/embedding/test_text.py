"""Sentence embedders, with tiny transformers that are made here."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from eulac import Monitor
from eulac._features import Encoder, embedder, text_choice
from eulac._features.text import HASHED_WIDTH
from eulac._features.text_embedder import TextEmbedder, usual_prefix
from eulac._tables import InputWarning
from eulac._tables.notes import DoubtWarning
from eulac.benchmark.data.embedding import missing_model
from eulac.benchmark.data.entry import DatasetEntry

pytestmark = pytest.mark.extra("sentence_transformers")

ENGLISH = [["card", "lost", "wallet"], ["money", "late", "transfer"], ["pin", "reset", "code"]]
RUSSIAN = [
    ["карта", "пропала", "кошелек"],
    ["деньги", "поздно", "перевод"],
    ["пароль", "сброс", "шифр"],
]
THAI = [["พัสดุ", "จัดส่ง", "กล่อง"], ["รหัสผ่าน", "บัญชี", "ยืนยัน"], ["บิล", "คืนเงิน", "ภาษี"]]
LETTERS = sorted({letter for topic in RUSSIAN for word in topic for letter in word})
WINDOW = 24


def build(folder, topics):
    """A BERT with no layers, in which the words of a topic lie together."""
    import torch
    from sentence_transformers import SentenceTransformer
    from transformers import BertConfig, BertModel, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "notice", "query", ":", *LETTERS]
    words += [f"##{letter}" for letter in LETTERS] + [word for topic in topics for word in topic]
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 0, "num_attention_heads": 1}
    network = BertModel(BertConfig(vocab_size=len(words), **sizes))
    table = network.embeddings.word_embeddings.weight.data
    table[-9:] += torch.randn(3, 16).repeat_interleave(3, dim=0)
    network.save_pretrained(folder)
    BertTokenizer({word: at for at, word in enumerate(words)}).save_pretrained(folder)
    model = SentenceTransformer(str(folder))
    model.max_seq_length = WINDOW
    model.save(str(folder), create_model_card=False)
    return folder


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    return build(folder / "english", ENGLISH), build(folder / "russian", RUSSIAN)


@pytest.fixture(autouse=True)
def copies(models, folder, monkeypatch):
    for model, name in zip(models, ("ENGLISH", "MULTILINGUAL"), strict=True):
        monkeypatch.setattr(text_choice, name, str(shutil.copytree(model, model.name)))


def messages(topics, start=""):
    rng, kinds = np.random.default_rng(0), np.arange(60) % 3
    texts = [start + " ".join(rng.choice(topics[kind], 3)) for kind in kinds]
    return pd.DataFrame({"text": texts, "kind": kinds})


def fitted(frame, embedder=None):
    return Encoder("kind", text=["text"], embedder=embedder).fit(frame)


def precision(encoder, frame):
    return text_choice.mean_average_precision(encoder.transform(frame), frame["kind"].to_numpy())


def test_english_that_is_read_well_needs_no_second_model():
    shutil.rmtree("russian")
    (chosen,) = fitted(messages(ENGLISH)).embedders_
    assert chosen.model.endswith("english")
    assert "english 1.00, TF-IDF 0." in chosen.reason


@pytest.mark.parametrize(("topics", "model"), [(RUSSIAN, "russian"), (THAI, "tfidf")])
def test_other_languages_get_what_reads_them(topics, model):
    encoder = fitted(frame := messages(topics))
    assert model in encoder.embedders_[0].model
    assert "english cannot read 100% of the texts" in str(encoder.embedders_[0])
    assert precision(Encoder.from_state(json.loads(json.dumps(encoder.state()))), frame) > 0.9


def test_without_the_second_model_the_choice_goes_on(monkeypatch):
    Path("russian/model.safetensors").write_bytes(b"")
    with pytest.warns(InputWarning, match="multilingual model, but .* cannot be loaded"):
        assert fitted(messages(RUSSIAN)).embedders_[0].model == "tfidf"


def test_words_beside_an_embedding_keep_both_similarities():
    frame = messages(ENGLISH)
    texts = frame["text"].tolist()
    (alone,), (words,) = (fitted(frame, name)._state.parts for name in ("english", "tfidf"))
    a, b = alone.encode(texts), words.encode(texts).toarray()
    both = alone.model_copy(update={"words": words}).encode(texts)
    errors = 2 * both @ both.T - a @ a.T - b @ b.T
    assert np.sqrt(np.mean(errors**2)) < 1.5 / np.sqrt(HASHED_WIDTH)  # hashing's standard error
    state = {"parts": [alone.model_dump() | {"words": words.model_dump()}], "columns": ["text"]}
    with pytest.warns(DoubtWarning, match="cannot read 100%"):  # nor do the words know Thai
        Encoder.from_state(state).transform(messages(THAI))


@pytest.mark.parametrize("topics", [RUSSIAN, THAI, [["📦"], ["🔑"], ["🔥"]]])
def test_text_that_the_embedder_cannot_read_is_a_doubt(topics):
    with pytest.warns(DoubtWarning, match="cannot read 100% of the texts"):
        fitted(messages(ENGLISH), "english").transform(messages(topics))


@pytest.mark.filterwarnings("error::eulac._tables.notes.InputWarning")
def test_a_long_text_is_read_whole():
    frame = messages(ENGLISH, "notice " * 3 * WINDOW)
    assert precision(fitted(frame, "english"), frame) > 0.95


def test_a_cut_is_a_doubt():
    with pytest.warns(DoubtWarning, match="only their start is read"):
        fitted(messages(ENGLISH), "english").transform(messages(ENGLISH, "notice " * 2000)[:2])


def test_an_earlier_model_file_keeps_its_vectors():
    from sentence_transformers import SentenceTransformer

    part = {"kind": "sentences", "name": "text", "model": str(Path("english").resolve())}
    encoder = Encoder.from_state({"parts": [part | {"width": 16}], "columns": ["text"]})
    texts = ["lost card", "notice " * WINDOW + "pin"]
    with pytest.warns(DoubtWarning, match="only their start is read"):
        rows = encoder.transform(pd.DataFrame({"text": texts}))
    expected = SentenceTransformer("english").encode(texts, normalize_embeddings=True)
    assert rows == pytest.approx(expected, abs=1e-6)


def test_e5_models_get_their_prefix():
    names = ["intfloat/e5-small-v2", "intfloat/multilingual-e5-large", "a/e5-large-instruct"]
    assert [*map(usual_prefix, names)] == ["query: ", "query: ", ""]
    shutil.copytree("english", "e5-small")
    with_prefix = TextEmbedder.named("e5-small").embed(["pin"]).vectors
    assert with_prefix == pytest.approx(TextEmbedder.named("english").embed(["query: pin"]).vectors)


def test_a_model_takes_a_copy_of_its_embedder_and_no_other():
    state = fitted(frame := messages(ENGLISH), "english").state()
    rows = (encoder := Encoder.from_state(state)).transform(frame)
    Path("english").rename("moved")
    with pytest.raises(ValueError, match=r"not on this machine.*--embedder"):
        encoder.transform(frame)
    shutil.copytree("russian", "english")
    for wrong in lambda: encoder.transform(frame), lambda: encoder.use_embedder("russian"):
        with pytest.raises(ValueError, match="not the embedder that the model was fitted with"):
            wrong()
    encoder.use_embedder("moved")
    assert np.array_equal(encoder.transform(frame), rows)


def test_a_second_fit_loads_no_model(monkeypatch):
    rows = fitted(frame := messages(RUSSIAN)).transform(frame)
    monkeypatch.setattr(embedder, "_models", {})
    monkeypatch.delattr(TextEmbedder, "_load")
    assert np.array_equal(fitted(frame).transform(frame), rows)


@pytest.fixture
def partly_fetched(monkeypatch):
    """The hub's cache, with the weights of "some/model" and no tokenizer."""
    monkeypatch.setenv("SENTENCE_TRANSFORMERS_HOME", "hub")
    snapshot = Path("hub/models--some--model/snapshots", "a" * 40)
    shutil.copytree("english", snapshot, ignore=shutil.ignore_patterns("token*", "vocab*"))
    (snapshot.parents[1] / "refs").mkdir()
    (snapshot.parents[1] / "refs/main").write_text(snapshot.name)
    return snapshot


def test_a_model_fetched_in_part_is_left_to_its_loader_to_complete(partly_fetched, monkeypatch):
    from sentence_transformers import SentenceTransformer

    def fetching(name, local_files_only, **options):
        if not local_files_only:
            shutil.copytree("english", partly_fetched, dirs_exist_ok=True)
        return SentenceTransformer(name, local_files_only=True, **options)

    monkeypatch.setattr("sentence_transformers.SentenceTransformer", fetching)
    encoder = fitted(frame := messages(ENGLISH), "some/model")
    assert precision(encoder, frame) == 1
    assert encoder.fingerprints_ == fitted(frame, "english").fingerprints_
    assert encoder.state()["parts"][0]["revision"] == partly_fetched.name


def test_offline_a_model_with_no_tokenizer_is_refused(partly_fetched):
    entry = DatasetEntry(path="a.csv", text_columns=["text"], embedder="some/model")
    assert "tokenizer's files are missing" in missing_model(entry, offline=True)


def test_a_moved_monitor_embeds_no_row_again_and_refuses_another_model(monkeypatch):
    rows = messages(ENGLISH)
    known, batch = rows[rows["kind"] < 2], messages(ENGLISH, "notice ")[["text"]]
    Monitor.init("here", known, label="kind", text="text", embedder="english").add(batch)
    monitor = Monitor(shutil.move("here", "there"))
    shutil.move("english", "moved")
    shutil.rmtree("cache")
    with monkeypatch.context() as patch:
        patch.setattr(TextEmbedder, "_model", None)
        assert monitor.scan_again().batch == 1

    batch = messages(ENGLISH, "query ")[["text"]]
    with pytest.raises(ValueError, match="its fingerprint is"):
        monitor.add(batch, embedder="russian")
    assert monitor.add(batch[:40], embedder="moved").batch == 2
    assert monitor.add(batch[20:]).batch == 3
