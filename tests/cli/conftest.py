import pytest

from tests.cli.weeks import BATCH, LABELLED, QUIET, write


@pytest.fixture
def weeks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("labelled.csv", LABELLED, labelled=True)
    write("batch.csv", BATCH)
    write("quiet.csv", QUIET)
