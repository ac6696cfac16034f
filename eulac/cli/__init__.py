"""The ``eulac`` command. A subcommand's module loads only when it runs, so help is quick."""

import argparse
import gc
import importlib
import os
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from .._tables.address import is_address
from . import arguments as table_arguments
from .signals import exiting_on_signals


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"eulac: error: {message} (see `{self.prog} --help`)\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any) -> None:  # type: ignore[override]
        from .. import __version__

        print("eulac", __version__)
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="eulac", description="Name each row's known class, or say that it is new."
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, text: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=text, description=f"{text[0].upper()}{text[1:]}.")

    table_arguments.scan(
        command("scan", "say whether a batch holds new classes, and what they are")
    )
    table_arguments.fit(command("fit", "learn from a labelled file and an unlabelled one"))
    table_arguments.predict(command("predict", "add `prediction` and `novelty` to a file's rows"))
    table_arguments.monitor(command("monitor", "scan batch after batch, and remember the groups"))
    table_arguments.review(command("review", "open a monitor's page, to read and decide"))

    init = command("init", "write a ready benchmark suite into a folder")
    init.add_argument("folder", type=Path, metavar="DIR")

    trial = command("trial", "repeat one trial of the suite in this folder, in the foreground")
    for name in "experiment", "dataset", "method":
        trial.add_argument(name, metavar=name.upper(), help="its name in config.yaml")
    for flag in "--configuration", "--sample":
        trial.add_argument(flag, type=int, default=0, metavar="N", help="as in trials.csv")
    for flag, kind, name, text in (
        ("--set", str, "KEY=VALUE", "the value of each setting that the experiment varies"),
        ("--configfile", Path, "FILE", "as for snakemake"),
        ("--config", str, "KEY=VALUE", "as for snakemake"),
    ):
        trial.add_argument(
            flag, type=kind, nargs="+", action="extend", default=[], metavar=name, help=text
        )
    trial.add_argument("--pdb", action="store_true", help="debug where the method raises")
    trial.add_argument(
        "-o", "--output", type=Path, metavar="FILE.csv", help="the rows with their predictions"
    )

    check = command("check", "try a method on small problems and say what to fix")
    check.add_argument("estimator", metavar="dotted.path", help="as in baselines.centroid.Centroid")
    return parser


def one_line(message: object) -> str:
    return " ".join(str(message).split())


def _parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = _parser()
    options, rest = parser.parse_known_args(arguments)
    # argparse stops collecting a list of files at the first option, and leaves the later ones.
    if hasattr(options, "batches") and not any(word.startswith("-") for word in rest):
        options.batches = [*options.batches, *rest]
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    return options


def _check_inputs(options: argparse.Namespace) -> None:
    """A mistyped name is told at once, and not after the libraries have loaded."""
    given = vars(options)
    names = [given.get("labelled"), *given.get("batches", ()), given.get("data")]
    for name in filter(None, [*names, options.command == "predict" and options.model]):
        if str(name) != "-" and not is_address(name):
            os.stat(name)


def run_alone() -> int:
    """``main``, in a process of its own."""
    # The libraries' objects live to the end. Searching all of them for garbage, as they load and
    # again on leaving, would be a fifth of a small scan's time. Young garbage is found as ever.
    gc.set_threshold(*gc.get_threshold()[:2], 100)
    try:
        return main()
    finally:
        gc.freeze()


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parse(arguments)
    # Arrow's own allocator reserves a gigabyte at once, which counts against `ulimit -v`.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    with warnings.catch_warnings(), exiting_on_signals():
        warnings.showwarning = lambda text, *_: print(f"Warning: {one_line(text)}", file=sys.stderr)  # type: ignore[assignment,misc]
        try:
            _check_inputs(options)
            return importlib.import_module(f"{__name__}.{options.command}").run(options) or 0
        except KeyboardInterrupt:
            return 130
        except BrokenPipeError:  # as under `| head`; Python would flush again on leaving
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 141
        except Exception as error:
            if isinstance(error, OSError) and error.filename:
                message = f"{error.filename2 or error.filename}: {error.strerror}"
            else:
                expected = isinstance(error, ValueError | MemoryError)
                message = str(error) if expected else f"{type(error).__name__}: {error}"
                message = message or "there is not enough memory."
            print(f"eulac: error: {one_line(message)}", file=sys.stderr)
            return 1
