"""The findings in plain words, shared by the terminal and the page."""

from collections.abc import Sequence

from ..discovery import Contrast
from .findings import Decision, Example, Findings, FoundGroup


def percent(share: float) -> str:
    return f"{share:.2%}" if 0 < share < 0.005 else f"{share:.1%}"


def counted(number: int, thing: str, ending: str = "s") -> str:
    return f"{number:,} {thing}{'' if number == 1 else ending}"


def listed(names: Sequence[str], most: int = 5) -> str:
    shown = [*names[:most], *([f"{len(names) - most} more"] if len(names) > most else [])]
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def column(name: str) -> str:
    """A file with no header has numbers for names."""
    return f"column {name}" if name.split(" = ")[0].isdigit() else name


def span(interval: tuple[float, float] | None) -> str:
    return " to ".join(map(percent, interval)) if interval else "none"


def event_sentences(found: Decision) -> list[str]:
    """All that happened but for a new class, which the headline tells."""
    drift, told = found.drift, [own.sentence for own in found.events if own.kind != "new_class"]
    if not (drift.moved or drift.vanished or drift.grew or drift.shrank):
        if drift.shares_changed:
            told.append("The known classes' shares have changed.")
        elif drift.detected:
            told.append("The known classes differ between the labelled rows and the batch.")
    if drift.detected and (columns := [c for c in drift.columns if c not in drift.separating]):
        told.append(f"Columns that differ most: {listed(columns[:5])}.")
    if drift.separating:
        told.append(f"Ignored, as each alone tells the files apart: {listed(drift.separating)}.")
    return told or ["No sign that the known classes have moved."]


def number(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.3g}"


def values(contrast: Contrast) -> list[str]:
    """In the group, in the labelled rows, and in the nearest class."""
    means = contrast.value, contrast.known, contrast.nearest
    is_category = " = " in contrast.name and all(0 <= mean <= 1 for mean in means)
    return [f"{mean:.0%}" if is_category else number(mean) for mean in means]


def traits(group: FoundGroup) -> list[str]:
    return [
        "{}: {} (known classes {})".format(column(contrast.name), *values(contrast))
        for contrast in group.columns
    ]


def flag_sentence(found: Decision) -> str:
    if (flags := found.flags) is None:
        return ""
    text = f"{counted(flags.flagged, 'row')} flagged"
    if not flags.guaranteed:
        return f"{text}. The known classes may have changed, so false flags have no bound here."
    text += f"; on average at most {flags.fdr * 100:g}% of such flags are false."
    if flags.new_share_bound and not found.doubts:
        text += f" At least {percent(flags.new_share_bound)} of the batch is new (95% bound)."
    return text


def audit_sentences(found: Findings) -> list[str]:
    told = []
    for name, rows in list(found.audit.new_classes.items() if found.audit else ())[:5]:
        taken = f" Your classifier: {text}." if (text := swallowers(found, name)) else ""
        told.append(f"New in the audit: {name} ({counted(rows, 'label')}).{taken}")
    return [*told, price_sentence(found.labels_needed, bool(found.audit))]


def price_sentence(needed: dict[str, int], further: bool) -> str:
    prices = [
        f"{rows:,} for {100 * float(width):g} points" for width, rows in needed.items() if rows
    ]
    subject = "Labels that a further round needs" if further else "Labels that an audit needs"
    return f"{subject}, by the interval's width: about {listed(prices)}." if prices else ""


def cost_sentence(found: Findings) -> str:
    if (cost := found.classifier) is None:
        return ""
    basis = "95% interval, from the audit" if cost.source == "audit" else "a range, without labels"
    lost = f" New classes cost it {100 * cost.lost_to_new:.1f} points." * (cost.lost_to_new > 0)
    return f"Your classifier's accuracy is {span(cost.interval)} ({basis}).{lost}"


def swallowers(found: Findings, part: int | str) -> str:
    """What the user's classifier calls the rows of a group, or of a class that --labels named."""
    return ", ".join(
        f"{own.share:.0%} {own.name}"
        + ("" if own.confidence is None else f" (confidence {own.confidence:.2f})")
        for taken in (found.classifier.groups if found.classifier else ())
        if part in (taken.group, taken.name)
        for own in taken.classes
    )


def strays(found: Findings) -> str:
    return f"Unlike the known classes, but in no group: {counted(found.scattered, 'row')}."


def glimpse(example: Example, most: int = 160) -> str:
    """A row in one line: its text, or its first few cells with their names."""
    named = {
        name: f"{column(name)}: {cell}" for name, cell in example.cells.items() if cell.strip()
    }
    asked = [named.pop(name) for name in example.shown if name in named]
    text = ", ".join([*asked, *([example.text] if example.text else [*named.values()][:4])])
    text, most = " ".join(text.split()), most + sum(map(len, asked))
    return text if len(text) <= most else f"{text[: most - 1]}…"
