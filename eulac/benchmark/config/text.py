"""Reading as numbers the values that reach us as text, unless they were quoted.

``--config`` delivers nested numbers, booleans and null as strings, and so does YAML for ``1e-3``.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

# Under these keys both text and numbers are valid, so the types cannot settle it.
OPEN_KEYS = {"params", "grid", "vary", "known", "hidden"}


class _Quoted(str):
    pass


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    pass


_Loader.add_constructor(
    "tag:yaml.org,2002:str", lambda _, node: _Quoted(node.value) if node.style else node.value
)


def as_written(files: Iterable[str | Path]) -> list[Any]:
    """The files' contents, with the quoted strings marked."""
    return [yaml.load(Path(file).read_bytes(), _Loader) for file in files]


def from_text(text: str) -> Any:
    for number in (int, float):
        try:
            return number(text)
        except ValueError:
            continue
    return {"true": True, "false": False, "null": None}.get(text.lower(), text)


def typed(value: Any, written: list[Any], is_open: bool = False) -> Any:
    """A copy of ``value``; ``written`` holds what the files have in its place."""
    if isinstance(value, dict):
        return {
            # YAML reads the key `on`, an argument of KM, as the boolean True.
            "on" if key is True else key: typed(
                item,
                [each.get(key) for each in written if isinstance(each, dict)],
                is_open or key in OPEN_KEYS or str(key).endswith(("_column", "_columns")),
            )
            for key, item in value.items()
        }
    if isinstance(value, list):
        lists = [each for each in written if isinstance(each, list) and len(each) == len(value)]
        return [typed(item, [each[i] for each in lists], is_open) for i, item in enumerate(value)]
    quoted = any(isinstance(each, _Quoted) and each == value for each in written)
    return from_text(value) if is_open and isinstance(value, str) and not quoted else value
