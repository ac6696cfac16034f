"""Fingerprints of source code, found without importing it.

A fingerprint covers the file that defines a name and, in turn, every file of this package or of
the suite's folder that it imports. A package's ``__init__`` only passes on the name asked for, so
an edit to one method leaves the others' fingerprints alone.
"""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from .layout import digest

PACKAGE_PARENT = Path(__file__).parents[2]


def _module_file(module: str, root: Path) -> Path | None:
    base = (PACKAGE_PARENT if module.split(".")[0] == "eulac" else root).joinpath(
        *module.split(".")
    )
    candidates = [
        base / "__init__.pyi",
        base / "__init__.py",
        Path(f"{base}.pyi"),
        Path(f"{base}.py"),
    ]
    return next((path for path in candidates if path.is_file()), None)


@cache
def _imports(content: bytes, package: str) -> list[tuple[str, str]]:
    """(local name, dotted path) for every import, also those inside functions."""
    try:
        nodes = list(ast.walk(ast.parse(content)))
    except (SyntaxError, ValueError):  # the fit will report it
        return []
    found = []
    for node in nodes:
        if isinstance(node, ast.Import):
            found += [(alias.asname or alias.name, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parents = [package.rsplit(".", node.level - 1)[0]] if node.level else []
            module = ".".join([*parents, *filter(None, [node.module])])
            found += [(a.asname or a.name, f"{module}.{a.name}") for a in node.names]
    return found


def _collect(dotted: str, root: Path, files: dict[str, bytes]) -> None:
    module, name = dotted, None
    while not (file := _module_file(module, root)):
        if "." not in module:
            return
        module, name = module.rsplit(".", 1)
    if module in files:
        return
    content, is_package = file.read_bytes(), file.stem == "__init__"
    imports = _imports(content, module if is_package else module.rpartition(".")[0])
    passed_on = [path for alias, path in imports if alias == name and path != dotted]
    if not (passed_on and (is_package or file.suffix == ".pyi")):
        files[module], passed_on = content, [path for _, path in imports]
    for path in passed_on:
        _collect(path, root, files)


def fingerprint(dotted_paths: list[str], root: Path = Path()) -> str:
    files: dict[str, bytes] = {}
    for dotted in dotted_paths:
        _collect(dotted, root, files)
    return digest({module: hashlib.sha256(text).hexdigest() for module, text in files.items()})


def estimator_paths(entry: Any) -> Iterator[str]:
    """The import paths in a method's entry, those of nested estimators included."""
    if isinstance(entry, dict) and isinstance(entry.get("estimator"), str):
        yield entry["estimator"]
    if isinstance(entry, dict | list):
        for item in entry.values() if isinstance(entry, dict) else entry:
            yield from estimator_paths(item)
