"""Refined EULAC's settings. They are not arguments, as one set of defaults serves all data."""

from typing import NamedTuple


class Kernel(NamedTuple):
    width: float  # γ times the median squared distance; larger is narrower
    ridge: float
    laplace: bool = False


class Settings(NamedTuple):
    # Scouts choose a view before any row is pseudo-labelled. Their targets are noisy.
    scout: Kernel = Kernel(3, 1)
    teacher: Kernel = Kernel(2, 0.05)  # sees the labelled rows alone
    # Members fit clean targets. Two widths serve compact and diffuse classes.
    wide: Kernel = Kernel(3, 0.1)
    narrow: Kernel = Kernel(9, 0.2)
    broad: Kernel = Kernel(1.5, 0.15)
    # Heavy tails suit tables, whose classes differ in scale.
    weighted: Kernel = Kernel(0.5, 0.02, laplace=True)
    learned: tuple[Kernel, ...] = (Kernel(1, 0.02, laplace=True), Kernel(6, 0.1))
    several_views: bool = True
    learns_metric: bool = True
    least_weight: float = 0.02  # a lighter member costs time in prediction and changes nothing

    rounds: int = 3  # more let wrong labels confirm themselves
    sharpness: float | None = 7.0  # of the soft labels, which keep early mistakes from setting
    small_class_power: float = 0.1  # a class of a few rows is outvoted unless lifted a little

    anchor: float = 0.04  # the weight of the first opinion's log odds in choosing labels

    pilot_rows: int = 3000  # on which a streamed fit chooses its view; exact fits are cubic
    graph_rows: int = 20_000  # on which it finds the new classes; the graph is quadratic


DEFAULTS = Settings()
