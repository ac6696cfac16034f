"""The findings in plain words, shared by the terminal and the page."""

from collections.abc import Sequence

from ..discovery import Contrast
from .findings import NEW_CLASSES, Drift, Estimate, Example, Findings, FoundGroup

WIDE = 0.2  # an interval this wide says little
LABELS_PER_GROUP = 15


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


def span(estimate: Estimate) -> str:
    return " to ".join(map(percent, estimate.interval)) if estimate.interval else "none"


def is_unsure(estimate: Estimate) -> bool:
    low, high = estimate.interval or (0, 0)
    return high - low > WIDE


def headline(found: Findings) -> str:
    if found.verdict is None:
        return f"About {percent(found.new_share)} of the rows are new"
    if found.verdict != NEW_CLASSES:
        if is_unsure(found):
            return "No new class found, but one cannot be ruled out"
        return (
            "No new class found, but known ones have moved" if found.drift.moved else "Nothing new"
        )
    where = f"in {counted(len(found.groups), 'group')}" if found.groups else "in no clear group"
    doubtful = (is_unsure(found) or found.drift.moved) and not (found.interval or [0])[0]
    answer = "Possibly new classes" if doubtful else "New classes"
    return f"{answer}: about {percent(found.new_share)} of the rows, {where}"


def certainty(found: Findings) -> str:
    rows = counted(found.rows, "row")
    if found.interval is None:
        text = f"The batch has {rows}. This method gives no interval."
    elif found.verdict == NEW_CLASSES:
        text = f"Of {rows}, {span(found)} are new (95% interval)."
    else:
        text = f"Of {rows}, at most {percent(found.interval[1])} are new (95% interval)."
    if is_unsure(found):
        text += (
            " The range is wide because known classes that have changed cannot be told from new "
            "ones here."
            if found.drift.detected
            else " The range is wide: there are too few rows, or the classes overlap."
        )
    if found.sampled_rows < found.rows:
        text += f" Counts are estimated from a random sample of {found.sampled_rows:,}."
    return text


def drift_sentences(drift: Drift) -> list[str]:
    told = []
    if drift.moved:
        told.append(f"Known classes have moved: {listed(drift.moved)}.")
    if drift.vanished:
        told.append(f"Absent from the batch: {listed(drift.vanished)}.")
    if drift.shares_changed:
        told.append("The known classes' shares have changed.")
    if drift.detected and not told:
        told.append("The known classes differ between the labelled rows and the batch.")
    if drift.detected and (columns := [c for c in drift.columns if c not in drift.separating]):
        told.append(f"Columns that differ most: {listed(columns[:5])}.")
    if drift.separating:
        told.append(f"Ignored, as each alone tells the files apart: {listed(drift.separating)}.")
    return told or ["No sign that the known classes have moved."]


def next_step(found: Findings) -> str:
    if found.groups:
        count = max(30, min(300, LABELS_PER_GROUP * len(found.groups)))
        return (
            f"Read each group's examples, then have some rows labelled (--to-label {count}). With "
            "those labels, the next scan knows the groups as classes."
        )
    if found.verdict == NEW_CLASSES or is_unsure(found):
        return "Have some rows of this batch labelled (--to-label 50), and scan again with them."
    if found.drift.detected:
        return (
            "Check your classifier on this batch, as the known classes have changed. Fresh labels "
            "(--to-label 50) bring it up to date."
        )
    return "Nothing to do. Scan the next batch when it comes."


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


def flag_sentence(found: Findings) -> str:
    if (flags := found.flags) is None:
        return ""
    promise = (
        "The known classes have changed, so that guarantee does not hold here."
        if found.drift.detected
        else f"At least {percent(flags.new_share_bound)} of the batch is new (95% bound)."
    )
    return (
        f"{counted(flags.flagged, 'row')} flagged; on average at most {flags.fdr * 100:g}% of such "
        f"flags are false. {promise}"
    )


def strays(found: Findings) -> str:
    return f"Unlike the known classes, but in no group: {counted(found.scattered, 'row')}."


def glimpse(example: Example, most: int = 160) -> str:
    """A row in one line: its text, or its first few cells with their names."""
    named = [f"{column(name)}: {cell}" for name, cell in example.cells.items() if cell.strip()]
    text = " ".join((example.text or ", ".join(named[:4])).split())
    return text if len(text) <= most else f"{text[: most - 1]}…"


def axis_end(estimates: Sequence[Estimate]) -> float:
    largest = max(max(estimate.interval or [estimate.new_share]) for estimate in estimates)
    return next((end for end in (0.02, 0.05, 0.1, 0.2, 0.5) if 1.2 * largest < end), 1.0)
