import json
import os
from pathlib import Path

import pytest
from threadpoolctl import threadpool_limits


def pytest_configure():
    """The tests themselves run in parallel, so each process that they start gets one thread."""
    for variable in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS":
        os.environ.setdefault(variable, "1")


def pytest_collection_modifyitems(items):
    """The workflow's tests take longest: started last, they would leave the other workers idle."""
    items.sort(key=lambda item: item.path.parent.name != "suite")


@pytest.fixture(autouse=True, scope="session")
def one_thread():
    """The tests themselves run in parallel."""
    with threadpool_limits(1):
        yield


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    """Embeddings stay out of the developer's cache."""
    os.environ["EULAC_CACHE"] = str(tmp_path_factory.mktemp("cache"))


def _folder(variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set")
    return Path(os.environ[variable])


@pytest.fixture
def oracle():
    folder = _folder("EULAC_ORACLES")
    return lambda name: json.loads((folder / f"{name}.json").read_text())


@pytest.fixture
def mirror():
    return _folder("EULAC_DATA_MIRROR")
