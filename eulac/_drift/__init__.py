"""The test of whether the known classes are the same in labelled and unlabelled rows."""

from .examination import Examination, examine, warn_of_drift

__all__ = ["Examination", "examine", "warn_of_drift"]
