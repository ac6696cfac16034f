"""The manual's examples run, its links lead somewhere, and its scores are the published ones."""

import importlib
import re
import runpy
import shlex
import subprocess
import sys

import pandas as pd
import pytest
import yaml

from eulac.cli import main
from tests.cli.test_commands import files  # noqa: F401 (a fixture)
from tests.problems import ROOT, torch_if
from tests.suite.driving import plan

PAGES = [ROOT / "README.md", ROOT / "baselines/README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)


def pages_with(language, text=""):
    chosen = [
        page for page in PAGES if text in "".join(blocks(page, language)) and blocks(page, language)
    ]
    cases = [pytest.param(page, marks=torch_if(page.name == "deep.md")) for page in chosen]
    return pytest.mark.parametrize("page", cases, ids=lambda page: page.name)


@pages_with("python")
def test_python_examples(page):
    code = "\n".join(blocks(page, "python"))
    if 'eulac.load("model.eulac")' in code:
        test_command_examples(page)
    if "class Centroid" in code:
        assert blocks(page, "python")[0] in (ROOT / "examples/centroid.py").read_text()
    exec(code, {})


@pages_with("sh", "eulac fit")
def test_command_examples(page):
    commands = re.findall(r"^eulac (\w+ .*unlabelled.csv.*)", "".join(blocks(page, "sh")), re.M)
    assert [main(shlex.split(command)) for command in commands] == [0] * max(2, len(commands))


@pages_with("yaml")
def test_config_examples(page, tmp_path):
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables/iris.arff").touch()
    for block in blocks(page, "yaml"):
        sections = yaml.safe_load(block)
        if block.startswith(" "):  # one entry, without its section
            sections = {"datasets" if "path" in block else "methods": sections}
        config = plan(**sections).config
        for section, entries in sections.items():
            names = {"iris" if name == "my tables" else name for name in entries}  # the glob's file
            assert names <= set(getattr(config, section))


def test_example_scripts(capsys, tmp_path):
    runpy.run_path(str(ROOT / "examples/image_embeddings.py"))
    assert float(re.search(r"Macro-F1: (\S+)", capsys.readouterr().out)[1]) > 0.85
    command = [sys.executable, "-m", "examples.decision_regions", tmp_path / "regions.png"]
    assert subprocess.run(command, cwd=ROOT).returncode == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_api_page_has_every_public_name():
    for module, text in re.findall(r"^## (\S+)\n([^#]*)", (ROOT / "docs/api.md").read_text(), re.M):
        if module != "eulac.deep":  # needs PyTorch
            own = importlib.import_module(module)
            public = {*own.__all__} - {
                "baselines",
                "discovery",
                "metrics",
                "selection",
                "theta",
                "toolkit",
            }
            assert {*re.findall(r"`(\w+)`", text)} == public


@pytest.mark.parametrize("page", ["README.md", "docs/results.md"])
def test_quoted_scores_are_the_published_ones(page):
    table = pd.read_csv(ROOT / "results/paper/table_extended.csv")
    published = table.set_index(["dataset", "method"])["mean"].to_dict()
    quoted = {}
    for block in re.findall(r"^\| Data set \|.*(?:\n\|.*)*", (ROOT / page).read_text(), re.M):
        header, _, *rows = (line.strip("| ").split(" | ") for line in block.splitlines())
        for row in rows:
            for method, cell in zip(header, row, strict=True):
                if (row[0], method) in published:
                    quoted[row[0], method] = float(cell.split()[0])
    assert len(quoted) >= 40
    assert quoted == pytest.approx({cell: published[cell] for cell in quoted}, abs=0.051)
