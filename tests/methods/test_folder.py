"""The folder ``baselines``: its names, its imports, its README and its place in the wheel."""

import ast
import doctest
import importlib
import os
import subprocess
import sys
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

import baselines
import eulac.baselines
from eulac.benchmark.sources import Sources
from tests.problems import ROOT, torch_if

STUB = ast.parse((ROOT / "baselines/__init__.pyi").read_text())
FILES = {line.names[0].name: line.module for line in STUB.body}
SHIPPED = [*FILES.values(), *(file.stem for file in (ROOT / "baselines").glob("_[a-z]*.py"))]
PUBLIC = ["eulac", *(f"eulac.{name}" for name in ("toolkit", "theta", "discovery", "deep"))]


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=torch_if(name == "SoftmaxThreshold")) for name in FILES]
)
def test_one_class_under_both_names(name):
    assert getattr(baselines, name) is getattr(eulac.baselines, name)
    assert f"[`{name}`]({FILES[name]}.py)" in (ROOT / "baselines/README.md").read_text()
    assert not doctest.testmod(importlib.import_module(f"eulac.baselines.{FILES[name]}")).failed


@pytest.mark.parametrize("file", SHIPPED)
def test_only_public_names_are_imported(file):
    for node in ast.walk(ast.parse((ROOT / f"baselines/{file}.py").read_text())):
        if isinstance(node, ast.Import):
            assert not any(alias.name.startswith("eulac") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level <= 1
            if node.module.startswith("eulac"):
                assert node.module in PUBLIC
                assert not any(alias.name.startswith("_") for alias in node.names)


FROM_THE_WHEEL = """
import sys
from pathlib import Path
from eulac.cli import main
main(["init", "."])
import baselines, eulac.baselines
from eulac.benchmark.sources import Sources

assert baselines.OSNN is eulac.baselines.OSNN
file = Path(sys.modules[baselines.OSNN.__module__].__file__)
assert file == Path(sys.argv[1], "eulac/baselines/osnn.py"), file
names = "eulac.baselines.OSNN", "baselines.OSNN", "eulac.baselines.EVM"
before = list(map(Sources(Path.cwd()).fingerprint, names))
file.write_text(file.read_text() + "# edited")
after = map(Sources(Path.cwd()).fingerprint, names)
assert [old != new for old, new in zip(before, after)] == [True, True, False]
print(before[0])
"""


def test_the_wheel(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site := tmp_path / "site")
    assert not (site / "baselines").exists()  # a suite's own folder would hide it
    assert (site / "eulac/_suite/baselines/awk_centroid.smk").is_file()
    (suite := tmp_path / "suite").mkdir()
    done = subprocess.run(
        [sys.executable, "-c", FROM_THE_WHEEL, site],
        cwd=suite,
        env=os.environ | {"PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.split()[-1] == Sources(ROOT).fingerprint("eulac.baselines.OSNN")
