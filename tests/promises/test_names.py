"""A program written against release 0.1.0 keeps working, and so do its pickles."""

import gzip
import importlib
import inspect
import pickle
import pkgutil
import re
import subprocess
import sys

import numpy as np
import pytest

import eulac
from eulac._compat.moved import MOVED
from eulac.cli import main
from tests.promises.test_numbers import STORED, stored

READING = "--output -o --augmented-label --decimal"
FLAGS = {
    "fit": f"--label --method --report --ignore --categorical --prior-shift --keep-case --seed "
    f"{READING}",
    "predict": READING,
    "init": "DIR",
    "check": "dotted.path",
}
PICKLES = pickle.loads(gzip.decompress((STORED / "estimators.pickle.gz").read_bytes()))


def needs_torch(name):
    if re.search("deep|softmax", name.lower()):
        pytest.importorskip("torch")


@pytest.mark.parametrize(
    ("name", "promised"), stored("names.json").items(), ids=stored("names.json")
)
def test_arguments_keep_their_positions_and_defaults(name, promised):
    needs_torch(name)
    found = pkgutil.resolve_name(name)
    if promised is None:
        assert issubclass(found, UserWarning if "Warning" in name else ValueError)
        return
    arguments = list(inspect.signature(found).parameters.values())
    kept, added = arguments[: len(promised)], arguments[len(promised) :]
    assert [a.name if a.default is a.empty else f"{a.name}={a.default!r}" for a in kept] == promised
    assert all(a.kind is a.POSITIONAL_OR_KEYWORD for a in kept)
    assert all(a.default is not a.empty for a in added)


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert set(FLAGS[command].split()) <= set(re.findall(r"[\w.-]+", capsys.readouterr().out))


@pytest.mark.parametrize("name", PICKLES)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_fitted_estimators_unpickle_and_answer_as_they_did(name):
    needs_torch(name)
    pickled, rows, predictions, novelty = PICKLES[name]
    model, rows = pickle.loads(pickled), np.array(rows)
    assert model.predict(rows).tolist() == predictions
    assert eulac.novelty_score(model, rows) == pytest.approx(novelty, abs=1e-5)
    assert model.get_params()
    assert repr(model)


@pytest.mark.parametrize("old", MOVED)
def test_moved_modules_import(old):
    needs_torch(old)
    assert any(not name.startswith("__") for name in vars(importlib.import_module(old)))


def test_old_paths_give_todays_classes():
    from baselines.osnn import OSNN

    assert OSNN is eulac.baselines.OSNN
    for name in "OneRound", "HardLabels", "NoLearnedMetric", "OneView":
        assert issubclass(
            pkgutil.resolve_name(f"eulac._refined.ablations.{name}"), eulac.RefinedEULAC
        )


def test_a_suites_own_file_wins_over_the_old_path(tmp_path):
    (tmp_path / "baselines").mkdir()
    (tmp_path / "baselines/__init__.py").touch()
    (tmp_path / "baselines/osnn.py").write_text("OSNN = 'mine'")
    code = "import sys, eulac, baselines.osnn; print(baselines.osnn.OSNN, 'numpy' in sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout == "mine False\n"


def test_the_copied_softmax_threshold_still_finds_its_hooks():
    """Suites of 0.1.0 hold a copy of the class, which overrides or calls these."""
    deep = pytest.importorskip("eulac.deep").DeepEULAC
    hooks = {
        "_fit": "X codes rng",
        "_first_shares": "X codes rng",
        "_held_out_risk": "scores codes shares",
        "_finish": "X codes held",
        "_scores": "X",
        "_logits": "X",
    }
    for name, arguments in hooks.items():
        assert list(inspect.signature(getattr(deep, name)).parameters)[1:] == arguments.split()
