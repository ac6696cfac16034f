"""A program written against the documented names keeps working."""

import inspect
import pkgutil
import re

import pytest

from eulac.cli import main
from tests.problems import torch_if
from tests.promises.test_numbers import stored

READING = "--output -o --augmented-label --decimal"
FLAGS = {
    "fit": f"--label --method --report --ignore --categorical --prior-shift --keep-case --seed "
    f"{READING}",
    "predict": READING,
    "init": "DIR",
    "check": "dotted.path",
}


@pytest.mark.parametrize(
    ("name", "promised"),
    [
        pytest.param(name, promised, id=name, marks=torch_if(re.search("deep|Softmax", name)))
        for name, promised in stored("names.json").items()
    ],
)
def test_arguments_keep_their_positions_and_defaults(name, promised):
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
