import pytest

from tests.cli.weeks import BATCH, LABELLED, MANY_LABELLED, MANY_QUIET, QUIET, write


@pytest.fixture
def weeks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("labelled.csv", LABELLED, labelled=True)
    write("batch.csv", BATCH)
    write("quiet.csv", QUIET)


@pytest.fixture
def ample(weeks):
    write("labelled.csv", MANY_LABELLED, labelled=True)
    write("quiet.csv", MANY_QUIET)
