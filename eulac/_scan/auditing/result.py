"""What an audit's labels say, and how many more would say it more exactly."""

from collections import Counter

import numpy as np

from ... import _audit
from ..findings import AuditResult, Decision
from .reading import Audited

WIDTHS = (0.1, 0.05)  # that a scan prices unasked


def audit_result(audited: Audited) -> AuditResult:
    found = _audit.share(audited.tallies(audited.is_new))
    labels = int(np.sum(audited.labels != ""))
    return AuditResult(
        labels=labels,
        skipped=sum(sum(design.drawn) for design in audited.designs) - labels,
        rounds=len(audited.designs),
        rows=audited.designs[0].batch_rows,
        new_share=found.estimate,
        interval=(found.low, found.high),
        new_classes=dict(Counter(audited.labels[audited.is_new]).most_common()),
    )


def prices(decision: Decision, audited: Audited | None) -> dict[str, int]:
    return {str(width): labels_needed(width, decision, audited) for width in WIDTHS}


def labels_needed(width: float, decision: Decision, audited: Audited | None) -> int:
    """Before any label the share may be anywhere in its interval, and nearer a half is costlier."""
    if not 0 < width < 1:
        raise ValueError(f"width must be a share between 0 and 1, such as 0.05, not {width!r}.")
    if audited:
        rounds = audited.tallies(audited.is_new)
        return _audit.labels_needed(width, decision.rows, decision.new_share, rounds)
    middle = float(np.mean(decision.interval or decision.new_share))
    guess = min(decision.new_share, middle, key=lambda share: abs(share - 0.5))
    return _audit.labels_needed(width, decision.rows, guess)
