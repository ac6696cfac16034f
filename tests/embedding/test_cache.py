"""The cache of embeddings, with an embedder that needs no library."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from eulac._features import cache
from eulac._features.checkpoint import fingerprint
from eulac._features.embedder import Embedder
from eulac._tables import InputWarning


class Counting(Embedder):
    EXTRA, MODULES, UNIT, BATCH = "none", (), "", 2

    def embed(self, texts, recipe=""):
        self.computed = []
        return self._rows(texts, [text.encode() for text in texts], recipe).ravel().tolist()

    def _load(self, **options):
        return float(Path(self.name, "model.safetensors").read_text())

    def _run(self, model, items):
        self.computed += items
        return np.array([[model * len(item)] for item in items])


@pytest.fixture(autouse=True)
def weights(folder, monkeypatch):
    monkeypatch.setattr("eulac._features.embedder._quiet", lambda extra: memoryview(b""))
    Path("model").mkdir()
    Path("model/model.safetensors").write_text("2")
    return Path("model/model.safetensors")


def test_only_new_content_is_embedded_and_no_text_is_stored():
    embedder = Counting.named("model")
    assert embedder.embed(["my secret", "b", "my secret"]) == [18, 2, 18]
    assert embedder.computed == ["my secret", "b"]
    assert embedder.embed(["b", "cc", "my secret"]) == [2, 4, 18]
    assert embedder.computed == ["cc"]
    assert b"secret" not in cache.location().read_bytes()
    assert os.listdir("cache") == ["embeddings.sqlite"]
    assert os.name == "nt" or cache.location().stat().st_mode & 0o077 == 0


def test_other_weights_or_another_recipe_share_no_rows(weights):
    first = Counting.named("model")
    first.embed(["a"])
    first.embed(["a"], "with a prefix")
    assert first.computed == ["a"]
    weights.write_text("30")
    assert Counting.named("model").embed(["a"]) == [30]
    with pytest.raises(ValueError, match="not the embedder that the model was fitted with"):
        first.embed(["a"])


def test_the_fingerprint_covers_what_the_loader_reads_and_nothing_else():
    def after(name, text="{}"):
        Path("model", name).parent.mkdir(exist_ok=True)
        Path("model", name).write_text(text)
        return fingerprint(Path("model"))

    read = [after("modules.json", '[{"path": "pooling"}]')]
    read += map(after, ["config.json", "tokenizer.json", "pooling/config.json"])
    assert len(set(read)) == 4
    unread = ["README.md", "pytorch_model.bin", "vocab.txt", "onnx/config.json"]
    assert set(map(after, unread)) == {read[-1]}
    assert fingerprint(Path("model").rename("elsewhere")) == read[-1]


def test_past_the_limit_the_rows_unused_for_longest_go(monkeypatch):
    monkeypatch.setenv("EULAC_CACHE_MB", "0.3")
    cache.keep({b"used": np.ones(384), b"unused": np.ones(384)})
    for step in range(20):
        cache.keep({bytes([step, at]): np.ones(384) for at in range(30)})
        assert cache.recall([b"used"])
        assert cache.location().stat().st_size <= 300_000
    assert [*cache.recall([b"unused", bytes([0, 0]), bytes([19, 0])])] == [bytes([19, 0])]


def test_a_limit_of_zero_writes_nothing(monkeypatch):
    monkeypatch.setenv("EULAC_CACHE_MB", "0")
    embedder = Counting.named("model")
    assert embedder.embed(["a"]) == embedder.embed(["a"]) == [2]
    assert not embedder.computed
    assert not Path("cache").exists()
    monkeypatch.setenv("EULAC_CACHE_MB", "2 GB")
    with pytest.raises(ValueError, match="EULAC_CACHE_MB must be a number"):
        embedder.embed(["a"])


def test_a_damaged_cache_costs_one_warning():
    Path("cache").mkdir()
    cache.location().write_text("no database" * 100)
    with pytest.warns(InputWarning, match="is not used") as caught:
        assert Counting.named("model").embed(["a", "bb", "ccc"]) == [2, 4, 6]
    assert len(caught) == 1


def test_two_commands_at_once():
    script = """if True:
        import sys, numpy as np
        from eulac._features import cache
        print(flush=True), input()
        for at in range(100):
            cache.keep({bytes([at]): np.full(9, at), bytes([at, int(sys.argv[1])]): np.full(9, at)})
    """
    command = [sys.executable, "-W", "error::UserWarning", "-c", script]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    both = [subprocess.Popen([*command, own], **pipes) for own in "01"]
    assert all(process.stdout.readline() for process in both)
    for process in both:
        process.stdin.write(b"\n")
    assert [(process.communicate(), process.returncode)[1] for process in both] == [0, 0]
    found = cache.recall([bytes([at, *own]) for at in range(100) for own in ([], [0], [1])])
    assert len(found) == 300
    assert all((vector == key[0]).all() for key, vector in found.items())
