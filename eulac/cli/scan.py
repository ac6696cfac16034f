"""``eulac scan``: is anything new in this batch, what is it, and can that be trusted?"""

from argparse import Namespace
from dataclasses import fields
from typing import Any

from .._scan import destinations, scanning
from .._scan.outputs import Outputs
from .._scan.request import Request
from .._scan.result import ScanResult
from .._scan.wording import listed
from .common import finish, read_options


def _named_in(kind: Any, options: Namespace) -> dict[str, Any]:
    return {own.name: getattr(options, own.name) for own in fields(kind) if own.name in options}


def request(options: Namespace) -> Request:
    return Request(reading=read_options(options), **_named_in(Request, options))


def outputs(options: Namespace) -> Outputs:
    return Outputs(**_named_in(Outputs, options))


def wrote(result: ScanResult, options: Namespace) -> str:
    text = f"\nWrote {listed(result.files)}" if result.files else ""
    if options.to_label or options.audit:
        text += f"\nFill in the last column of {result.files[-1]}, and pass it back with --labels."
    if not options.json and (unused := destinations.passed_over(options.labels)):
        text += f"\nThe labels in {listed([*map(str, unused)])} count only if passed with --labels."
    return text


def run(options: Namespace) -> int:
    result = scanning.run(request(options), outputs(options))
    return finish(result, f"{result}{wrote(result, options)}", options)
