import shutil

import pytest

from eulac import Monitor
from tests.monitor.weeks import LABELLED, week


@pytest.fixture(scope="session")
def first_week(tmp_path_factory):
    folder = tmp_path_factory.mktemp("monitor")
    Monitor.init(folder, LABELLED, label="kind", ignore="tag").add(week(1, elm=30))
    return folder


@pytest.fixture
def monitor(first_week, tmp_path, monkeypatch):
    """In the folder "m", with one batch, whose 30 elms are group 0."""
    monkeypatch.chdir(tmp_path)
    return Monitor(shutil.copytree(first_week, "m"))
