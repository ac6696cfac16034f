"""Whatever is changed in a model of the command, it is refused by name or it still predicts."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import eulac
from eulac.cli import main
from tests.cli.weeks import BATCH, LABELLED, write
from tests.model.test_codec import members, npy, rewrite

STORED = Path(__file__).with_name("stored")
ENTRIES = [None, -1, 0, 1e308, 10**400, "x", [], {}, [[]], {"array": "array0"}, True]
ARRAYS = [
    lambda array: array[1:],
    lambda array: array[:0],
    lambda array: array[None],
    lambda array: array * 0,
    lambda array: array + 1000,
    lambda array: array - 1000,
    lambda array: array * 0.5,
    lambda array: array > 0,
]


@pytest.fixture(scope="module", params=[1, 2], ids="version {}".format)
def stored(request, tmp_path_factory):
    """A file's members, and rows for it."""
    if request.param == 1:
        return members(STORED / "refined-1.model"), pd.read_csv(STORED / "rows.csv")
    folder = tmp_path_factory.mktemp("model")
    rows = pd.concat([LABELLED, BATCH.assign(kind="")])
    rows = rows.assign(tag=np.resize(["north", "south"], len(rows)))
    write(path := folder / "rows.csv", rows, labelled=True)
    assert main(["fit", str(path), "--label", "kind", "-o", str(folder / "model")]) == 0
    return members(folder / "model"), rows[::4]


def is_refused(path, content, rows):
    rewrite(path, content)
    try:
        model = eulac.load(path)
    except ValueError as error:
        assert str(error).startswith(f"{path} ")
        return True
    try:
        answers = model.annotate(rows)
    except ValueError as error:
        assert "column" in str(error)  # a column's name was changed to another
    else:
        assert np.isfinite(answers["novelty"]).all()
    return False


def entries(parent):
    for key in parent if isinstance(parent, dict) else range(len(parent)):
        yield parent, key
        if isinstance(parent[key], dict | list):
            yield from entries(parent[key])


@pytest.mark.filterwarnings("ignore")
def test_changed_entries(stored, tmp_path):
    (content, rows), rng, refused = stored, np.random.default_rng(0), 0
    for _ in range(150):
        document = json.loads(content["model.json"])
        found = list(entries(document.get("table") or document))
        parent, key = found[rng.integers(len(found))]
        parent[key] = ENTRIES[rng.integers(len(ENTRIES))]
        refused += is_refused(tmp_path / "m", content | {"model.json": json.dumps(document)}, rows)
    assert refused > 75


@pytest.mark.filterwarnings("ignore")
def test_changed_arrays(stored, tmp_path):
    (content, rows), rng, refused = stored, np.random.default_rng(0), 0
    for name in sorted(content.keys() - {"model.json"}):
        array = np.load(io.BytesIO(content[name]))
        for change in ARRAYS if array.dtype.kind == "i" else rng.choice(ARRAYS, 3, replace=False):
            refused += is_refused(tmp_path / "m", content | {name: npy(change(array))}, rows)
    assert refused > len(content) / 2


def test_a_short_list_of_classes(stored, tmp_path):
    document = json.loads(stored[0]["model.json"])
    (document.get("classes") or document["table"]["classes"]["values"]).pop(0)
    rewrite(tmp_path / "m", stored[0] | {"model.json": json.dumps(document)})
    with pytest.raises(ValueError, match=r"names for \d+ known classes"):
        eulac.load(tmp_path / "m")
