"""The statistics of an audit: a random sample of a batch that someone labels."""

from .design import Draw, draw
from .interval import Share, Tally, labels_needed, share

__all__ = ["Draw", "Share", "Tally", "draw", "labels_needed", "share"]
