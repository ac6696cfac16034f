"""The settings that an experiment can vary, and the values that each takes."""

from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter, ValidationError

from ..record import Count, Share, listed
from ..splits.batches import KINDS
from ..splits.streams import STREAMS
from ..splits.trials import PARAMETER

Theta = Annotated[float, Field(gt=0, le=1)]
SETTINGS: dict[str, Any] = {
    "theta_true": Theta,
    "theta_given": Theta | None,
    "new_share": Annotated[float, Field(ge=0, lt=1)],
    "shift": Annotated[float, Field(ge=1)],
    "drift": Annotated[float, Field(ge=0)],
    "known": Count,
    "known_share": Share,
    "new_classes": Count,
    "labelled": Count,
    "unlabelled": Count,
    "rows": Count,
    "epochs": Count,
    "batch": Literal[KINDS + STREAMS],
}
# A fixed split's shares are what they are.
SIMULATED = {"theta_true", "new_share", "shift", "batch", "new_classes"}
RIVALLING = [{"theta_true", "new_share"}, {"known", "known_share"}]
RIVALLING += [
    {"batch", key}
    for key in ("theta_true", "new_share", "shift", "known", "known_share", "new_classes")
]


def checked_vary(vary: dict[str, Any]) -> dict[str, list[Any]]:
    checked = {}
    for key, values in vary.items():
        if values is None:
            continue
        if key not in SETTINGS and not key.startswith(PARAMETER):
            raise ValueError(f"{key!r} is none of {', '.join(SETTINGS)}, or {PARAMETER}NAME")
        kind = SETTINGS.get(key, bool | int | float | str | None)
        checked[key] = [_checked(key, kind, value) for value in listed(values)]
        if not checked[key] or len(set(checked[key])) < len(checked[key]):
            raise ValueError(f"{key} needs a list of different values")
    for pair in RIVALLING:
        if pair <= set(checked):
            raise ValueError(f"{' and '.join(sorted(pair))} set the same thing")
    return checked


def _checked(key: str, kind: Any, value: Any) -> Any:
    try:
        checked = TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        raise ValueError(f"{key} cannot be {value!r}: {error.errors()[0]['msg']}") from None
    return value if type(value) is int else checked  # 2 stays 2, not 2.0, in names and labels
