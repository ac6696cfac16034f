"""What ``scan``, ``fit`` and ``predict`` share."""

import json
import sys
from argparse import Namespace
from dataclasses import asdict
from typing import Any

from .._tables import ReadOptions


def read_options(options: Namespace) -> ReadOptions:
    delimiter = "\t" if options.delimiter in (r"\t", "tab") else options.delimiter
    return ReadOptions(options.encoding, delimiter, options.header, options.sheet, options.matrix)


def say(text: str, stream: Any) -> None:
    """Users' text cannot steer the terminal, nor fail on a narrow encoding."""
    text = "".join(c if c.isprintable() or c == "\n" else " " for c in text)
    encoding = getattr(stream, "encoding", None) or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), file=stream)


def finish(result: Any, text: str, options: Namespace, warns: bool = True) -> int:
    """Prints the result, and gives its exit code."""
    for message in result.warnings if warns else ():
        say(f"Warning: {message}", sys.stderr)
    if options.json:
        print(json.dumps(asdict(result), allow_nan=False))
    else:
        say(text, sys.stderr if "-" in result.files else sys.stdout)
    return result.exit_code
