"""Refined EULAC's settings. They are not arguments, as one set of defaults serves all data."""

from typing import NamedTuple


class Kernel(NamedTuple):
    width: float  # γ times the median squared distance; larger is narrower
    ridge: float
    laplace: bool = False


class Settings(NamedTuple):
    # Scouts fit before any row is pseudo-labelled. Their targets are noisy, so the ridge is large.
    wide_scout: Kernel = Kernel(3, 1)
    narrow_scout: Kernel = Kernel(9, 1)
    weighted_scout: Kernel = Kernel(2.25, 1, laplace=True)
    # Members fit clean targets. Two widths serve compact and diffuse classes.
    wide: Kernel = Kernel(3, 0.1)
    narrow: Kernel = Kernel(9, 0.2)
    # Heavy tails suit tables, whose classes differ in scale.
    weighted: Kernel = Kernel(0.5, 0.02, laplace=True)
    learned: tuple[Kernel, ...] = (Kernel(1, 0.02, laplace=True), Kernel(6, 0.1))
    several_views: bool = True
    learns_metric: bool = True
    least_weight: float = 0.02  # a lighter member costs time in prediction and changes nothing

    rounds: int = 10  # the labels have settled by then
    sharpness: float | None = 7.0  # of the soft labels, which keep early mistakes from setting
    small_class_power: float = 0.1  # a class of a few rows is outvoted unless lifted a little

    # Cuts for θ, as quantiles of the labelled rows. Later scores separate well enough for low ones.
    first_quantiles: tuple[float, ...] = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6)
    later_quantiles: tuple[float, ...] = (0.01, 0.02, 0.05, 0.1, 0.2)
    # Standard errors by which θ may fall below or rise above the first estimate.
    leeway: tuple[float, float] = (0.5, 1.5)

    pilot_rows: int = 3000  # on which a streamed fit chooses its view; exact fits are cubic
    streamed_rounds: int = 4  # each is a pass over all rows, and the pilot has done most


DEFAULTS = Settings()
