import shutil
from contextlib import chdir
from pathlib import Path

import pytest

from .weekly import BATCH, LABELLED, fit, save


def _save_both():
    save(LABELLED, "labelled.csv")
    save(BATCH, "batch.csv")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    _save_both()


@pytest.fixture(scope="session")
def _fitted(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("fitted")):
        _save_both()
        assert not fit().warnings
        return Path("model").resolve()


@pytest.fixture
def model(_fitted, folder):
    """The file "model", fitted on the clean files."""
    shutil.copy(_fitted, "model")
