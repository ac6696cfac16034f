"""What ``scan``, ``fit`` and ``predict`` share."""

import json
import sys
import warnings
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .._tables import ReadOptions, check_output
from . import one_line

ABOVE = 3  # the exit code of --fail-above


def read_options(options: Namespace) -> ReadOptions:
    delimiter = "\t" if options.delimiter in (r"\t", "tab") else options.delimiter
    return ReadOptions(options.encoding, delimiter, options.header, options.sheet, options.matrix)


def check_outputs(outputs: Sequence[Path], inputs: Sequence[Path], prints_json: bool) -> None:
    if [*map(str, outputs)].count("-") + prints_json > 1:
        raise ValueError("only one of --json and the outputs named '-' can use standard output.")
    for at, output in enumerate(outputs):
        check_output(output, [*inputs, *outputs[:at]])


@contextmanager
def noting() -> Iterator[list[warnings.WarningMessage]]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        yield caught


def messages(caught: list[warnings.WarningMessage]) -> list[str]:
    return list(dict.fromkeys(one_line(warning.message) for warning in caught))


def say(text: str, stream: Any) -> None:
    """Users' text cannot steer the terminal, nor fail on a narrow encoding."""
    text = "".join(c if c.isprintable() or c == "\n" else " " for c in text)
    encoding = getattr(stream, "encoding", None) or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), file=stream)


def finish(
    result: Any, text: str, written: Sequence[Path], options: Namespace, warns: bool = True
) -> None:
    for message in result.warnings if warns else ():
        say(f"Warning: {message}", sys.stderr)
    if options.json:
        print(json.dumps(asdict(result) | {"files": [*map(str, written)]}, allow_nan=False))
    else:
        say(text, sys.stderr if "-" in map(str, written) else sys.stdout)


def exit_code(estimates: Sequence[Any], limit: float | None) -> int:
    return ABOVE if limit is not None and any(e.interval[0] > limit for e in estimates) else 0
