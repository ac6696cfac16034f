"""The commands of docs/examples.md, on samples of the real files and with no embedder."""

import re
import runpy
import shlex
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests.cli.weeks import run
from tests.problems import ROOT

SECTIONS = {
    section.partition("\n")[0]: "".join(re.findall(r"```sh\n(.*?)```", section, re.S))
    for section in (ROOT / "docs/examples.md").read_text().split("\n## ")[1:]
}


@pytest.fixture
def follow(mirror, tmp_path, monkeypatch, capsys):
    """Runs a section's commands, and gives the scans' findings."""
    monkeypatch.chdir(tmp_path)

    def commands(section, folder, options=""):
        for program, *words in map(shlex.split, SECTIONS[section].splitlines()):
            if program == "curl":
                name = unquote(words[-1].rpartition("/")[2])
                Path(words[1] if words[0] == "-Lo" else name).symlink_to(mirror / folder / name)
            elif program == "python":
                monkeypatch.setattr(sys, "argv", words)
                runpy.run_path(str(ROOT / words[0]))
            else:
                yield run(capsys, " ".join([*words, options]))

    return commands


def test_support_messages(follow):
    first, second = follow("Support messages", "intents/banking", "--embedder tfidf --sample 400")
    assert (len(first["classes"]), first["labelled_rows"]) == (20, 1000)
    assert len(second["classes"]) > 20
    assert second["labelled_rows"] == 1050


def test_network_traffic(follow):
    (found,) = follow("Network traffic", "nsl-kdd", "--sample 600")
    assert found["drift"]["detected"]
    assert len(Path("connections.csv").read_text().splitlines()) == 22_544 + 1


@pytest.mark.extra("anndata")
def test_cells(follow):
    import anndata

    (found,) = follow("Cells", "pancreas")
    assert found["drift"]["detected"]
    cells = anndata.read_h5ad("annotated.h5ad").obs
    called = cells["prediction"] == "augmented"
    new = ~cells["cell_type"].isin(anndata.read_h5ad("xin.h5ad").obs["cell_type"])
    assert called.sum() == found["new_rows"]
    assert called[new].mean() > 0.9
    assert called[~new].mean() < 0.2
    low, high = found["interval"]
    assert low < new.mean() < high < low + 0.35
