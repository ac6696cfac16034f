"""All that an encoder has learnt. These fields are a part of the model file's format."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from .categories import Categories
from .image_embedder import Images
from .numeric import Numbers
from .plain import PlainNumbers
from .text import Sentences
from .tfidf import Words
from .vectors import Block

AnyPart = Numbers | PlainNumbers | Categories | Block | Sentences | Words | Images


class State(BaseModel):
    model_config = ConfigDict(extra="forbid")

    parts: Annotated[list[Annotated[AnyPart, Field(discriminator="kind")]], Field(min_length=1)]
    columns: list[str]  # the features' columns in the labelled file's order, unused ones too
    decimal: Literal[".", ","] | None = None  # for files whose numbers leave it open
    numbered_width: int | None = None  # of a labelled file with no header


def checked(state: Any) -> State:
    try:
        return State.model_validate(state)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "state"
        raise ValueError(f"the encoder's {where} is wrong: {first['msg']}") from None


def from_version_1(features: Mapping[str, Any]) -> State:
    """What the first model format stored as ``features``."""
    try:
        numeric, categories = features["numeric"], features["categories"]
        parts: list[dict[str, Any]] = []
        if (width := features["libsvm_width"]) is not None:
            parts.append({"kind": "vectors", "width": width, "dense": False, "open_ended": True})
        if numeric:
            lows, highs = features["ranges"]
            scaling = {"medians": features["medians"], "lows": lows, "highs": highs}
            gaps = [0] * len(numeric)
            parts.append(
                {"kind": "numbers", "names": numeric, "gaps": gaps, "guarded": False} | scaling
            )
        parts += [{"kind": "categories", "name": n, "levels": v} for n, v in categories.items()]
        columns = [*numeric, *categories]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"the stored features are incomplete: {error}") from None
    return checked({"parts": parts, "columns": columns})
