"""The detectors, which say how likely each row is to be new before any row is pseudo-labelled."""

from .choice import detect
from .detection import Detection, InPlace, Moved
from .settings import DEFAULTS, PARTS, Settings

__all__ = ["DEFAULTS", "PARTS", "Detection", "InPlace", "Moved", "Settings", "detect"]
