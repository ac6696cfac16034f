"""The commands of the tutorial and of docs/examples.md, the README's Python, and the notebook."""

import re
import runpy
import shlex
import sys
from pathlib import Path
from urllib.parse import unquote

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient

from tests.cli.weeks import run
from tests.problems import ROOT

SECTIONS = {
    section.partition("\n")[0]: "".join(re.findall(r"```sh\n(.*?)```", section, re.S))
    for page in ("examples.md", "tutorial-scan.md")
    for section in (ROOT / "docs" / page).read_text().split("\n## ")[1:]
}
SECTIONS["Support messages"] = SECTIONS["Scan"] + SECTIONS["Teach it"]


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


@pytest.mark.extra("sentence_transformers")
def test_the_readmes_example_from_files_and_from_frames(follow):
    scans = follow("Support messages", "intents/banking")
    printed = next(scans)
    readme = (ROOT / "README.md").read_text()
    assert (printed["verdict"], len(printed["groups"])) == ("new_classes", 3)
    assert printed["interval"][0] < 0.08 < printed["interval"][1] < printed["interval"][0] + 0.06
    assert printed["new_share"] == pytest.approx(0.08, abs=0.01)
    quoted = re.search(r"New classes: about ([\d.]+)% of the rows, in 3 groups", readme)[1]
    assert printed["new_share"] == pytest.approx(float(quoted) / 100, abs=0.003)
    messages = pd.read_csv("train.tsv", sep="\t")
    intents = dict(zip(messages["text"].str.strip(), messages["label"], strict=True))
    found = [{intents[own["text"]] for own in group["examples"]} for group in printed["groups"]]
    assert [*map(len, found)] == [1, 1, 1]
    assert len(set.union(*found) - {own["name"] for own in printed["classes"]}) == 3

    names = {name: pd.read_csv(f"{name}.csv") for name in ("labelled", "batch")}
    code = re.search(r"```py\n(.*?)```", readme, re.S)[1]
    assert len([*filter(None, code.splitlines())]) == 3
    exec(code, names)
    assert without_places(names["result"].to_dict()) == without_places(printed)
    assert next(scans)["verdict"] == "nothing_new"
    *_, status = follow("Keep watch", "")
    assert [group["state"] for group in status["groups"]] == ["named", "muted", "new"]


def without_places(found):
    """A frame has no name or lines, and no file is written."""
    if isinstance(found, dict):
        places = ("file", "files", "line", "unit")
        return {key: without_places(own) for key, own in found.items() if key not in places}
    return [*map(without_places, found)] if isinstance(found, list) else found


def test_network_traffic(follow):
    (found,) = follow("Network traffic", "nsl-kdd", "--sample 600")
    assert found["drift"]["detected"]
    assert found["verdict"] != "nothing_new"
    assert found["coverage"] is None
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
    assert 0.191 < found["new_share"] < 0.4
    if found["new_share"] != pytest.approx(0.291, abs=0.1):
        pytest.xfail(
            f"{found['new_share']:.3f} is called new, as drift splits off some alpha cells"
        )


def test_the_notebook(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(ROOT / "examples/scan.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    first, table, second = (
        o.data["text/html"] for o in outputs if "text/html" in o.get("data", ())
    )
    assert "<h3>New classes" in first
    assert "in 1 group" in first
    assert "augmented" in table
    assert "<h3>Nothing new" in second
    assert {path.name for path in tmp_path.iterdir()} == {"digits.eulac", "report.html"}
