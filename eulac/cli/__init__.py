"""The ``eulac`` command. A subcommand's module loads only when it runs, so help is quick."""

import argparse
import importlib
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"eulac: error: {message} (see `{self.prog} --help`)\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="eulac", description="Name each row's known class, or say that it is new."
    )
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, text: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=text, description=f"{text[0].upper()}{text[1:]}.")

    fit = command("fit", "learn from a labelled file and an unlabelled one")
    fit.add_argument("labelled", type=Path, help="CSV, TSV, Parquet or LIBSVM")
    fit.add_argument("unlabelled", type=Path, help="rows from where the model will be used")
    fit.add_argument("--label", metavar="COLUMN", help="the class column (not for LIBSVM)")
    fit.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")
    fit.add_argument("--method", choices=["refined", "eulac"], default="refined", type=str.lower)
    fit.add_argument(
        "--report", type=Path, metavar="FILE.html", help="also write a page with a map"
    )
    for flag, text in (
        ("ignore", "is no feature, such as an ID"),
        ("categorical", "holds categories"),
    ):
        fit.add_argument(
            f"--{flag}",
            action="append",
            default=[],
            metavar="COLUMN",
            help=f"a column that {text}; repeatable",
        )
    fit.add_argument(
        "--prior-shift", action="store_true", help="the known classes' shares may differ"
    )
    fit.add_argument(
        "--keep-case",
        action="store_true",
        help="labels that differ only in case are different classes",
    )
    fit.add_argument("--seed", type=int, default=0)

    predict = command("predict", "add the columns `prediction` and `novelty` to a file's rows")
    predict.add_argument("model", type=Path)
    predict.add_argument("data", type=Path)
    predict.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT.csv", help="or .tsv, .parquet"
    )
    for reading in fit, predict:
        reading.add_argument(
            "--augmented-label",
            metavar="NAME",
            help="what new rows are called (default: augmented)",
        )
        reading.add_argument(
            "--decimal",
            choices=[".", ","],
            metavar="MARK",
            help="'.' or ',', where a file is ambiguous",
        )

    init = command("init", "write a ready benchmark suite into a folder")
    init.add_argument("folder", type=Path, metavar="DIR")

    check = command("check", "try a method on small problems and say what to fix")
    check.add_argument("estimator", metavar="dotted.path", help="as in baselines.centroid.Centroid")
    return parser


def one_line(message: object) -> str:
    return " ".join(str(message).split())


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    with warnings.catch_warnings():
        warnings.showwarning = lambda text, *_: print(f"Warning: {one_line(text)}", file=sys.stderr)  # type: ignore[assignment,misc]
        try:
            return importlib.import_module(f"{__name__}.{options.command}").run(options) or 0
        except KeyboardInterrupt:
            return 130
        except Exception as error:
            if isinstance(error, OSError) and error.filename:
                message = f"{error.filename2 or error.filename}: {error.strerror}"
            else:
                expected = isinstance(error, ValueError | MemoryError)
                message = str(error) if expected else f"{type(error).__name__}: {error}"
            print(f"eulac: error: {one_line(message)}", file=sys.stderr)
            return 1
