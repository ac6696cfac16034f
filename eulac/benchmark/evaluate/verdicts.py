"""A verdict on the whole batch, for a method that gives none of its own."""

from collections.abc import Mapping
from typing import Any

NEW_CLASSES, NOTHING_NEW, INCONCLUSIVE = "new_classes", "nothing_new", "inconclusive"
ALARM_SHARE = 0.025  # half way between nothing new and a rare class


def implied(figures: Mapping[str, Any], arrays: Mapping[str, Any]) -> str | None:
    """From the firmest statement that the method makes about the new share."""
    if figures.get("theta_high") is not None:
        alarm = figures["theta_high"] < 1
    elif "selected" in arrays:
        alarm = arrays["selected"].any()
    elif figures.get("theta_used") is not None:
        alarm = 1 - figures["theta_used"] > ALARM_SHARE
    elif "predictions" in arrays:
        alarm = (arrays["predictions"] < 0).mean() > ALARM_SHARE
    else:
        return None
    return NEW_CLASSES if alarm else NOTHING_NEW
