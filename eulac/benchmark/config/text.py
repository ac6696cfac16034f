"""Reading as numbers the values that reach us as text, unless they were quoted.

``--config`` delivers nested numbers, booleans and null as strings, and so does YAML for ``1e-3``.
"""

from typing import Any

from .files import Quoted

# Under these keys both text and numbers are valid, so the types cannot settle it.
OPEN_KEYS = {"params", "grid", "vary", "known", "hidden"}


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
            "on" if key is True else str(key) if isinstance(key, Quoted) else key: typed(
                item,
                [each.get(key) for each in written if isinstance(each, dict)],
                is_open or key in OPEN_KEYS or str(key).endswith(("_column", "_columns")),
            )
            for key, item in value.items()
        }
    if isinstance(value, list):
        lists = [each for each in written if isinstance(each, list) and len(each) == len(value)]
        return [typed(item, [each[i] for each in lists], is_open) for i, item in enumerate(value)]
    if isinstance(value, Quoted):  # it comes from the shipped file itself
        return str(value)
    quoted = any(isinstance(each, Quoted) and each == value for each in written)
    return from_text(value) if is_open and isinstance(value, str) and not quoted else value
