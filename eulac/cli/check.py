"""``eulac check``: try a method on small problems."""

import inspect
import sys
from argparse import Namespace
from pathlib import Path

from ..toolkit._checks import describe, findings
from ..toolkit._names import EntryError, load


def _require_method(name: str) -> None:
    if name.endswith(".py"):
        module = ".".join(Path(name).with_suffix("").parts)
        raise ValueError(f"name the class, not the file, as in {module}.YourClass.")
    try:
        factory = load(name)
    except EntryError as error:
        raise ValueError(
            f"{error} Run this in the suite's folder, with a path such as baselines.file.Class."
        ) from None
    except Exception as error:
        raise ValueError(f"cannot import {name}: {describe(error)}") from None
    if inspect.isclass(factory) and not hasattr(factory, "fit"):
        raise ValueError(f"{name} has no method fit; a method needs fit(X, y) and predict(X).")


def run(options: Namespace) -> int:
    sys.path.insert(0, str(Path.cwd()))
    _require_method(options.estimator)
    failed = False
    for verdict, text in findings(options.estimator):
        print(f"{verdict:<5} {text}")
        failed |= verdict == "FAIL"
    return int(failed)
