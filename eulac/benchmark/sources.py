"""Fingerprints of source code, found without importing it.

A fingerprint covers the file that defines a name and, in turn, every file that it imports. A
package's ``__init__`` only passes on the name asked for, so an edit to one method leaves the
others' fingerprints alone. An installed library counts by its version, unless it is the package
that the name itself lies in.
"""

import ast
import hashlib
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata
from importlib.machinery import PathFinder
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path

from .keys import digest

# Too large to read on every run, and never edited. Each maps to its distribution's name.
LIBRARIES = {
    "sklearn": "scikit-learn",
    "libsvm": "libsvm-official",
    **{name: name for name in ("numpy", "scipy", "pandas", "torch", "lightgbm", "xgboost")},
}
WHEELS_BASELINES = "eulac/baselines/__init__.pyi"


@cache
def _version(package: str) -> str:
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(LIBRARIES.get(package, package))
    return " ".join(map(metadata.version, sorted(_distributions().get(package, []))))


_distributions = cache(metadata.packages_distributions)


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """All that may run, also inside functions."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.If) and ast.unparse(child.test).endswith("TYPE_CHECKING"):
            yield from _statements(ast.Module(child.orelse, []))
        elif not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)


@cache
def _imports(content: bytes, package: str) -> list[tuple[str, str]]:
    """(local name, dotted path) for every import."""
    try:
        tree = ast.parse(content)
    except (SyntaxError, ValueError):  # the fit will report it
        return []
    found = []
    for node in _statements(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:  # `import a.b` hands over all of `a`
                bound = alias.name if alias.asname else alias.name.partition(".")[0]
                found += [(alias.asname or bound, path) for path in {alias.name, bound}]
        elif isinstance(node, ast.ImportFrom):
            parents = [package.rsplit(".", node.level - 1)[0]] if node.level else []
            module = ".".join([*parents, *filter(None, [node.module])])
            found += [(a.asname or a.name, f"{module}.{a.name}") for a in node.names]
    return found


def _without_imports(content: bytes) -> bytes:
    try:
        body = ast.parse(content).body
    except (SyntaxError, ValueError):
        return content
    kept = [node for node in body if not isinstance(node, ast.Import | ast.ImportFrom)]
    return ast.unparse(ast.Module(kept, [])).encode()


class Sources:
    """Fingerprints for a suite in the folder ``root``. Each file is read once."""

    def __init__(self, root: Path):
        self._root = root
        self._places = cache(self._find_places)
        self._source = cache(self._find_source)
        self.fingerprint = cache(self._fingerprint)

    def _find_places(self, package: str) -> list[Path]:
        """The folders that hold a top-level name, as a worker would find them."""
        if package == "eulac":
            return [Path(__file__).parents[2]]
        spec = None
        if package not in sys.stdlib_module_names:
            with suppress(ValueError, ImportError):
                spec = PathFinder.find_spec(package, [str(self._root), *sys.path])
                spec = spec or find_spec(package)  # an editable install has a finder of its own
        found = [*(spec.submodule_search_locations or [spec.origin or ""])] if spec else []
        return [Path(place).parent for place in found if place]

    def _find_source(self, module: str) -> tuple[Path, bytes] | None:
        parts = module.split(".")
        for place in self._places(parts[0]):
            base = place.joinpath(*parts)
            if parts[:2] == ["eulac", "baselines"] and not (place / WHEELS_BASELINES).is_file():
                base = place.joinpath(*parts[1:])  # a clone has them beside the package
            compiled = sorted(base.parent.glob(f"{base.name}.*so")) if base.name != "*" else []
            for file in [base / "__init__.py", Path(f"{base}.py"), *compiled]:
                if file.is_file():
                    stub = file.with_suffix(".pyi")  # where a lazy package lists its names
                    lazy = file.stem == "__init__" and stub.is_file()
                    return file, file.read_bytes() + (stub.read_bytes() if lazy else b"")
        return None

    def _collect(self, dotted: str, named: set[str], found: dict[str, str]) -> None:
        package = dotted.partition(".")[0]
        installed = any(place.name.endswith("-packages") for place in self._places(package))
        if installed and (package in LIBRARIES or package not in named):
            found[package] = _version(package)
            return
        module, name = dotted, None
        while not (source := self._source(module)):
            if "." not in module:
                return
            module, name = module.rsplit(".", 1)
        if module in found:
            return
        file, content = source
        if package != "eulac":  # whose `__init__` files only list names
            for parent in accumulate(module.split("."), "{}.{}".format):
                if (above := self._source(parent)) and above[0].stem == "__init__":
                    found[f"{parent}:"] = hashlib.sha256(_without_imports(above[1])).hexdigest()
        is_package = file.stem == "__init__"
        imports = _imports(content, module if is_package else module.rpartition(".")[0])
        passed_on = [path for alias, path in imports if alias == name and path != dotted]
        if not (passed_on and is_package):
            found[module] = hashlib.sha256(content).hexdigest()
            passed_on = [path for _, path in imports]
        for path in passed_on:
            self._collect(path, named, found)

    def _fingerprint(self, *dotted_paths: str) -> str:
        named = {"eulac", *(path.partition(".")[0] for path in dotted_paths)}
        found: dict[str, str] = {}
        for dotted in dotted_paths:
            self._collect(dotted, named, found)
        return digest(found)


def content_digest(paths: Iterable[Path]) -> str:
    """Of files' bytes, or of all the files in folders. A missing one adds nothing."""
    files = (file for path in paths for file in [path, *sorted(path.rglob("*"))])
    return digest([file_sha256(f) for f in files if f.is_file() and "__pycache__" not in f.parts])


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
