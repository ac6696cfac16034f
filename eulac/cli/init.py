"""``eulac init``: write the suite into a folder."""

import shlex
import shutil
from argparse import Namespace
from pathlib import Path

SUITE = ("Snakefile", "config.yaml", "baselines", "data/bundled", "profiles", "workflow")
PACKAGE = Path(__file__).parents[1]


def suite_files() -> dict[Path, Path]:
    """Each file's place in a suite, and its source: the wheel's copy or else the checkout."""
    root = PACKAGE / "_suite" if (PACKAGE / "_suite").is_dir() else PACKAGE.parent
    paths = (path for name in SUITE for path in [root / name, *(root / name).rglob("*")])
    return {p.relative_to(root): p for p in paths if p.is_file() and "__pycache__" not in p.parts}


def run(options: Namespace) -> None:
    files = {options.folder / place: source for place, source in suite_files().items()}
    if taken := [path for path in files if path.exists() or path.is_symlink()]:
        more = f" and {len(taken) - 1} more" if len(taken) > 1 else ""
        raise ValueError(f"this would overwrite {taken[0]}{more}; nothing was written.")
    for folder in {path.parent for path in files}:
        folder.mkdir(parents=True, exist_ok=True)
    for path, source in files.items():
        shutil.copyfile(source, path)
    print(
        "The suite is ready. For a first table (this needs the extra `benchmark`):\n"
        f"  cd {shlex.quote(str(options.folder))}\n"
        "  snakemake --cores 2 --configfile workflow/presets/quick.yaml"
    )
