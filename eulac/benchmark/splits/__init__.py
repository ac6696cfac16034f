"""Which classes are known in a trial, and which rows play which part."""

from .classes import known_classes
from .design import Design, Split
from .features import scale_to_unit
from .simulated import draw_split

__all__ = ["Design", "Split", "draw_split", "known_classes", "scale_to_unit"]
