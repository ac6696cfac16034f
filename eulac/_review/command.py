"""The scan that follows a report: the same request, with the downloaded decisions added."""

import os
import shlex
import subprocess
from dataclasses import fields
from typing import Any

from .._scan.request import Request
from .._tables import ReadOptions, is_path

DOWNLOAD = "DECISIONS.csv"  # the page puts the file's name here
NO_FLAGS = {"labelled", "batches", "reading", "method", "header", "classifier"}


def shell(words: list[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def operand(path: Any) -> str:
    return f"./{path}" if str(path).startswith("-") and str(path) != "-" else str(path)


def _flags(given: Any, default: Any) -> list[str]:
    words = []
    for name in (own.name for own in fields(given) if own.name not in NO_FLAGS):
        flag, value = f"--{name.replace('_', '-')}", getattr(given, name)
        if value is True and not getattr(default, name):
            words.append(flag)
        elif value != getattr(default, name):
            for text in map(str, value if isinstance(value, list | tuple) else [value]):
                words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return words


def next_scan(request: Request, report: Any) -> dict[str, Any]:
    if request.classifier is not None or not all(
        own is None or is_path(own) for own in request.inputs
    ):
        labels = f'[*labels, "{DOWNLOAD}"]' if request.labels else f'"{DOWNLOAD}"'
        return {"command": f"eulac.scan(..., labels={labels})", "python": True}
    words = ["eulac", "scan", *map(operand, [request.labelled, *request.batches])]
    words += _flags(request, Request(None)) + _flags(request.reading, ReadOptions())
    words += {True: ["--header"], False: ["--no-header"], None: []}[request.reading.header]
    words += ["--report", operand(report), "--labels", DOWNLOAD]
    return {"command": shell(words), "python": False}


def next_monitor_commands(folder: Any, batch: int, report: Any) -> dict[str, Any]:
    """The page adds the groups' numbers to ``mute`` and ``merge``."""

    def command(name: str, *words: str) -> str:
        return shell(["eulac", "monitor", name, operand(folder), *words])

    return {
        "command": command("label", DOWNLOAD),
        "mute": command("mute"),
        "merge": command("merge"),
        "scan": command("scan", str(batch), "--report", operand(report)),
    }
