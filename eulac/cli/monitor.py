"""``eulac monitor``: the weekly loop."""

import json
import sys
from argparse import Namespace
from dataclasses import asdict
from typing import Any

from .._monitor import adding
from .._monitor.monitor import Monitor
from .._monitor.result import MonitorResult
from .._scan.wording import listed
from .common import finish, say
from .scan import outputs, request


def _show(record: Any, text: str, options: Namespace) -> None:
    if options.json:
        print(json.dumps(asdict(record), allow_nan=False))
    else:
        say(text, sys.stdout)


def _scanned(result: MonitorResult, options: Namespace) -> int:
    text = f"{result}\nWrote {listed(result.files)}" if result.files else str(result)
    if options.to_label or options.audit:
        command = f"eulac monitor label {options.folder} {result.files[-1]}"
        text += f"\nFill in the last column of {result.files[-1]}, then: {command}"
    return finish(result, text, options)


def run(options: Namespace) -> int:
    if options.step == "init":
        status = Monitor._made(options.folder, request(options)).status()
        _show(status, f"{status}\nNext: eulac monitor add {options.folder} BATCH", options)
        return 0
    monitor = Monitor(options.folder)
    match options.step:
        case "add":
            given = options.data, options.vectors, None, options.embedder, options.fail_above
            return _scanned(adding.add(monitor.folder, *given, outputs(options)), options)
        case "scan":
            given_ = options.batch, options.fail_above, outputs(options)
            return _scanned(adding.again(monitor.folder, *given_), options)
        case "status":
            _show(status := monitor.status(), str(status), options)
        case "export":
            if not (options.rows or options.model):
                raise ValueError("say what to export: -o FILE for the rows, or --model FILE.")
            monitor._export(options.rows, options.model)
        case "undo":
            undone = monitor.undo(options.decision)
            _show(undone, f"Decision {undone.number} is undone: {undone.sentence}", options)
        case _:
            decision = {
                "name": lambda: monitor.name(options.group, options.name),
                "mute": lambda: monitor.mute(options.group),
                "unmute": lambda: monitor.unmute(options.group),
                "merge": lambda: monitor.merge(options.group, options.into),
                "label": lambda: monitor.label(options.data, vectors=options.vectors),
                "forget": lambda: monitor.forget(options.batch),
            }[options.step]()
            _show(decision, f"Decision {decision.number}: {decision.sentence}", options)
    return 0
