"""Say what is new: groups of new rows, with examples and reasons."""

from ._description import Contrast, Group
from ._finder import NewClassFinder
from ._numbering import KNOWN, SCATTERED

__all__ = ["KNOWN", "SCATTERED", "Contrast", "Group", "NewClassFinder"]
