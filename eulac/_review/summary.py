"""The findings as the page shows them. Sentences come from the scan, so both say the same."""

from collections.abc import Sequence
from typing import Any

from .._monitor.records import BatchStatus
from .._scan import wording as say
from .._scan.findings import Decision, Findings, FoundGroup
from .rows import legible


def summary(
    found: Findings, batches: list[dict[str, Any]], groups: list[dict[str, Any]]
) -> dict[str, Any]:
    drift, cost = found.drift, found.classifier
    changes = {
        name: kind for kind in ("shrank", "grew", "moved", "vanished") for name in vars(drift)[kind]
    }
    return legible(
        {
            **estimate(found),
            "certainty": found.certainty,
            "assumption": found.assumption,
            "measured": found.coverage is not None,
            "doubts": [doubt.sentence for doubt in found.doubts],
            "nextStep": found.next_step,
            "events": say.event_sentences(found),
            "hasEvents": drift.detected or any(own.kind != "new_class" for own in found.events),
            "audited": found.audit is not None,
            "notes": [*filter(None, [*say.audit_sentences(found), say.flag_sentence(found)])],
            "embedders": [str(own) for own in found.embedders if own.reason],
            "classifier": cost
            and {
                "accuracy": cost.accuracy,
                "before": cost.labelled_accuracy,
                "sentence": say.cost_sentence(found),
            },
            "scattered": found.scattered,
            "labelledRows": found.labelled_rows,
            "classes": [vars(own) | {"change": changes.get(own.name)} for own in found.classes],
            "warnings": found.warnings,
            "batches": batches,
            "groups": groups,
        }
    )


def estimate(decision: Decision | BatchStatus) -> dict[str, Any]:
    return {
        "verdict": decision.verdict,
        "headline": decision.headline,
        "share": decision.new_share,
        "interval": decision.interval,
        "rows": decision.rows,
    }


def batch(name: str, decision: Decision) -> dict[str, Any]:
    kinds = dict.fromkeys(own.kind for own in decision.events if own.kind != "new_class")
    return {"name": name, "events": [*kinds], **estimate(decision)}


def group(found: Findings, own: FoundGroup, sizes: Sequence[int]) -> dict[str, Any]:
    """``sizes`` are its rows in each batch."""
    return {
        "id": own.group,
        "sizes": sizes,
        "nearest": own.nearest_class,
        "spread": own.spread,
        "words": own.words,
        "contrasts": [[say.column(c.name), *say.values(c)] for c in own.columns],
        "typical": [(example.file, example.line) for example in own.examples],
        "swallowers": [
            vars(taker)
            for taken in (found.classifier.groups if found.classifier else ())
            if taken.group == own.group
            for taker in taken.classes
        ],
    }
