"""``eulac init``: write a suite into a folder. It holds content only; the rules stay installed."""

import shlex
from argparse import Namespace

from ..benchmark.paths import INSTALLED

COPIED = (
    "Snakefile",
    "profiles/default/config.yaml",
    "workflow/presets/quick.yaml",
    "workflow/profiles/slurm/config.yaml",
)
FIRST_RUN = "snakemake --cores 2 --configfile workflow/presets/quick.yaml"
COMPARISON = "snakemake --cores 2 table1 --config compare=baselines.my_file.MyClass"
WRITTEN = {
    "config.yaml": """\
# What you change. It lies over eulac's own methods, data sets and experiments, whose file
# `python -m eulac.benchmark.config --shipped` prints. eulac's docs/suite.md describes every key.
base: eulac

methods:
  # Mine: {estimator: baselines.my_file.MyClass, params: {depth: 3}}

datasets:
  # my tables: {path: "tables/*.arff", tables: []}  # a data set for each file

experiments:
  # my_table: {show: table, datasets: [my tables], methods: [OSNN, EULAC, Mine], reference: Mine}

# compare: Mine  # fit only this method, and test it against the published trials
""",
    "README.md": f"""\
# A benchmark of learning with augmented classes

The rules come from the installed package (`pip install "eulac[benchmark]"`).

| Here | Goes |
| --- | --- |
| `config.yaml` | Your methods, data sets and experiments, over eulac's own |
| `baselines/` | Your methods: a class in a `.py` file, or a rule in a `.smk` file |
| `results/` | Tables, figures and `report.html` |

For a first table:

    {FIRST_RUN}

For your class in `baselines/my_file.py` against the published Table 1, in `results/run/table1.tex`:

    {COMPARISON}

`docs/suite.md` in eulac's repository describes every key.
""",
    "baselines/__init__.py": '''\
"""Your methods: name one ``baselines.file.Class``. ``baselines.X`` is ``eulac.baselines.X``."""

from eulac.baselines import __all__, __dir__, __getattr__  # noqa: F401
''',
    ".gitignore": "__pycache__/\n.snakemake/\n/data/downloads/\n/results/*\n!/results/paper/\n",
}


def run(options: Namespace) -> None:
    contents = {name: text.encode() for name, text in WRITTEN.items()}
    contents |= {name: (INSTALLED / name).read_bytes() for name in COPIED}
    files = {options.folder / name: content for name, content in contents.items()}
    taken = [path for path in files if path.exists() or path.is_symlink()]
    # A folder that is a repository already keeps its own.
    if needed := [path for path in taken if path.name not in ("README.md", ".gitignore")]:
        more = f" and {len(needed) - 1} more" if len(needed) > 1 else ""
        raise ValueError(f"this would overwrite {needed[0]}{more}; nothing was written.")
    for folder in {path.parent for path in files}:
        folder.mkdir(parents=True, exist_ok=True)
    for path in files.keys() - taken:
        path.write_bytes(files[path])
    print(
        "The suite is ready. For a first table (this needs the extra `benchmark`):\n"
        f"  cd {shlex.quote(str(options.folder))}\n  {FIRST_RUN}\n"
        f"For a class of your own against the published Table 1:\n  {COMPARISON}"
    )
