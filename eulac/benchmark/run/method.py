"""How a method is run, and the arguments that a trial hands to it."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from ..record import Count, Record, listed
from ..splits.drawing import Secret, Visible

# Imported by name, so that only tuned methods depend on what it imports.
TUNER = "eulac.benchmark.run.tuning.choose"
Truth = Literal["theta", "labels", "n_new", "annotator"]


class Tuning(Record):
    grid: dict[str, Annotated[list[Any], Field(min_length=1)]] = Field(
        min_length=1, description="The values to try for each argument."
    )
    folds: int = Field(3, ge=2)


class Recipe(Record):
    estimator: str | None = Field(None, description="A class's import path, or an entry point.")
    external: bool = Field(False, description="A rule writes the predictions.")
    params: dict[str, Any] = Field({}, description="The class's arguments.")
    input: Literal["features", "table"] = Field(
        "features", description="With table, it gets a DataFrame of the columns as they were read."
    )
    given: Annotated[list[Truth], BeforeValidator(listed)] = Field(
        [], description="Truth that the method is handed."
    )
    tune: Tuning | None = Field(None, description="Arguments chosen by the unbiased risk.")
    threads: Count = Field(1, description="Threads per fit.")
    timeout: float = Field(600, gt=0, description="Seconds per fit.")
    memory_mb: Count = Field(4000, description="Memory per fit.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.estimator is not None) == self.external:
            raise ValueError("needs either estimator or external: true")
        if self.external and (self.given or self.tune):
            raise ValueError("an external method takes neither given nor tune")
        if self.input == "table" and (self.external or self.tune):
            raise ValueError("input: table is for neither an external nor a tuned method")
        if self.tune and "theta" in self.tune.grid:
            raise ValueError("the risk falls as theta grows, so it cannot tune theta")
        if self.tune and "labels" in self.given:
            raise ValueError("tune needs unlabelled rows, and given: [labels] leaves none")
        return self

    def entry(self, **params: Any) -> dict[str, Any]:
        """What the builder takes."""
        return {"estimator": self.estimator, "params": self.params | params}


def given_arguments(recipe: Recipe, visible: Visible, secret: Secret) -> dict[str, Any]:
    new = secret.train_classes[(visible.y < 0) & (secret.y < 0)]
    # A sample may hold no known row at all, and θ must be positive.
    truth: dict[str, Any] = {"theta": max(float(secret.theta), 1e-6), "n_new": len(np.unique(new))}
    # A known class has its code, and each new one a number above all codes.
    named = np.where(secret.y < 0, len(secret.known) + secret.train_classes, secret.y)
    truth["annotator"] = named
    return {name: value for name, value in truth.items() if name in recipe.given}
