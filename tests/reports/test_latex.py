"""Tables are compiled on NeurIPS's page, in Computer Modern, which is wider than its Times."""

import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from eulac.benchmark.reports import latex
from tests.problems import ROOT
from tests.reports.runs import tabulated, trials_with

pytestmark = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
# Nothing is shrunk, so a table that is too wide overfills its line.
PREAMBLE = r"""\documentclass{article}\usepackage{booktabs,graphicx}
\setlength{\textwidth}{%sin}\setlength{\textheight}{9in}
\renewcommand{\resizebox}[3]{\mbox{#3}}\begin{document}"""
SCORES = [0.1, 0.25, 0.3, 0.2]


def check(tables, folder, inches=5.5):
    source = PREAMBLE % inches + r"\clearpage".join(tables) + r"\end{document}"
    (folder / "paper.tex").write_text(source, encoding="ascii")
    command = ["pdflatex", "-halt-on-error", "-draftmode", "paper"]
    result = subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL)
    assert result.returncode == 0, result.stdout
    assert not re.findall(rb".*(?:Overfull \\.box|too large).*", result.stdout)
    assert min(map(int, re.findall(r"\\fontsize\{(\d+)", source))) >= 7


def test_the_published_tables_fit_the_page(tmp_path):
    tables = {path.stem: path.read_text() for path in (ROOT / "results/paper").glob("*.tex")}
    check(tables.values(), tmp_path)
    assert tables["table1"].count(r"\toprule") == 1


@pytest.mark.parametrize(("methods", "datasets", "inches"), [(25, 3, 5.5), (6, 40, 3.25)])
def test_a_large_table_is_split_and_loses_no_cell(tmp_path, methods, datasets, inches):
    rng = np.random.default_rng(0)
    trials = pd.concat(
        trials_with({f"WIDE-METHOD {m}": rng.random(2) for m in range(methods)}, f"data set {d}")
        for d in range(datasets)
    )
    numbers, _, tex = tabulated(trials, reference="WIDE-METHOD 0", width=inches)
    check([tex], tmp_path, inches)
    assert tex.count(r"\toprule") > 1
    assert tex.count(r"\label") == 1
    deviations = re.findall(r"\$\\pm\$ ([\d.]+)", tex)
    assert sorted(deviations) == sorted(f"{value:.2f}" for value in numbers["std"])


def test_any_names_compile(tmp_path):
    every = " ".join([*latex.SPELLINGS, *map(chr, range(0x180)), "x²₁½ﬁ ǘ 中 Ж 🙂 e\u0301"])
    scores = {"ν-SVM≤1": SCORES, "A&B #1": SCORES[::-1], "[x] $\\y^~{θ": [*SCORES[:3], np.nan]}
    trials = trials_with(scores | {"A name of [many] *words* " * 3: SCORES}, "my_data 50%")
    tables = [
        tabulated(trials, reference="A&B #1", caption=every, transpose=turn, wide=turn)[2]
        for turn in (False, True)
    ]
    assert r"$\nu$-SVM$\leq$1" in tables[0]
    assert "{[}many{]}" in tables[0]
    check(tables, tmp_path)
