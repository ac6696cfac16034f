"""Prints the figures of the manual that are not the suite's, each ratio from one run."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from eulac.benchmark.data.fetch import UnavailableError

from .flags import flags, many_flags
from .limits import damage, limits
from .measure import Bench, CommandError
from .media import languages, photos, vision
from .monitor import kills, sensors, year
from .passes import answering, reading, small_scans, workers
from .review import review
from .sizes import classes, columns, output, rows
from .solvers import drift, floor, mnist, scaling, small, streaming, switch
from .suite import table1

PARTS: dict[str, Callable[[Bench], None]] = {
    part.__name__: part
    for part in (
        *(rows, output, columns, classes, limits, damage),
        *(answering, reading, workers, small_scans),
        *(small, drift, floor, scaling, streaming, switch, mnist),
        *(table1, flags, many_flags),
        *(languages, photos, vision, review),
        *(year, kills, sensors),
    )
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description=__doc__,
        epilog="\n".join(f"{name}: {part.__doc__}" for name, part in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help="any of those below; by default, all")
    add("--cpu", action="store_true", help="measure processor time, for a busy machine")
    add("--shrink", type=int, default=1, metavar="N", help="make the large inputs N times smaller")
    add("--old", type=Path, metavar="FOLDER", help="an older checkout to compare with")
    add("--trials", type=int, default=1, metavar="N", help="for table1, on each data set")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """1 if a command failed. A missed target is printed, as times vary from run to run."""
    parser, status = _parser(), 0
    options = parser.parse_args(arguments)
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"unknown part {min(unknown)}")
    if min(options.shrink, options.trials) < 1:
        parser.error("--shrink and --trials must be at least 1")
    if (old := options.old and options.old.resolve()) and not (old / "eulac").is_dir():
        parser.error(f"{old} is no checkout of eulac")
    for name in options.parts or PARTS:
        print(f"\n{name}: {PARTS[name].__doc__}", flush=True)
        with TemporaryDirectory() as folder:
            try:
                PARTS[name](Bench(Path(folder), options.cpu, options.shrink, old, options.trials))
            except UnavailableError as error:
                print(f"Skipped, as a data set is unavailable: {error}")
            except CommandError as error:
                print(f"FAILED: {error}")
                status = 1
    return status


if __name__ == "__main__":
    raise SystemExit(main())
