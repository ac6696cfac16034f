import pytest

from eulac._features import embedder


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """As a new process with an empty cache."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EULAC_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(embedder, "_models", {})
