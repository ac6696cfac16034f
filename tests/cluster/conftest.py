import pytest

from eulac._tables import pieces
from tests.cli.conftest import weeks  # noqa: F401
from tests.cli.weeks import trees

LARGE = trees(5, oak=900, ash=900, birch=900, elm=900)
LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": "127.0.0.1:0",
    "scheduler_kwargs": {"dashboard": False},
}


@pytest.fixture(scope="module")
def _cluster():
    """A scheduler and two worker processes, which are replaced when they die."""
    from distributed import Client, LocalCluster

    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def client(_cluster):
    _cluster.wait_for_workers(2)
    return _cluster


@pytest.fixture
def on_cluster(client):
    return f"--scheduler {client.scheduler.address}"


@pytest.fixture(autouse=True)
def lake(weeks, monkeypatch):  # noqa: F811
    """Two files in folders by key, of six pieces each."""
    monkeypatch.setattr(pieces, "PIECE_ROWS", 300)
    rows = LARGE.drop(columns="kind").assign(day=[1] * 1800 + [2] * 1800)
    rows.to_parquet("lake", partition_cols=["day"], index=False, row_group_size=150)
