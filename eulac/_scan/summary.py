"""The findings at a glance: as text for a terminal, and as HTML for a notebook."""

import textwrap

from jinja2 import Environment, PackageLoader, StrictUndefined

from .._tables.markup import Table
from . import wording as say
from .findings import INCONCLUSIVE, NEW_CLASSES, NOTHING_NEW, Findings, FoundGroup

WIDTH, MOST_GROUPS = 100, 10
VERDICTS = {NEW_CLASSES: "new", NOTHING_NEW: "nothing new", INCONCLUSIVE: "cannot tell", None: ""}


def wrapped(text: str) -> str:
    return textwrap.fill(text, WIDTH, break_on_hyphens=False, break_long_words=False)


def sentences(found: Findings) -> list[str]:
    """What follows the headline."""
    told = [found.certainty, found.assumption, *(doubt.sentence for doubt in found.doubts)]
    told += [*say.audit_sentences(found), say.cost_sentence(found)]
    told += [say.flag_sentence(found), *say.event_sentences(found)]
    return [*filter(None, told), *(str(own) for own in found.embedders if own.reason)]


def group_text(found: Findings, group: FoundGroup, several: bool) -> str:
    size = f"{say.counted(group.size, 'row')} ({say.percent(group.share)})"
    lines = [f"Group {group.group}: {size}, closest to {group.nearest_class}"]
    lines += [f"  words: {', '.join(group.words[:6])}"] if group.words else []
    lines += [f"  {trait}" for trait in say.traits(group)[:3]]
    lines += [f"  your classifier: {text}"] if (text := say.swallowers(found, group.group)) else []
    for example in group.examples[:2]:
        place = f"  {f'{example.file}, ' if several else ''}{example.unit} {example.line}"
        lines.append(": ".join(filter(None, [place, say.glimpse(example, 80)])))
    return "\n".join(lines)


def _batches(found: Findings) -> tuple[list[str], list[list[str]]]:
    shown = range(min(MOST_GROUPS, len(found.groups)))
    header = ["Batch", "Rows", "Verdict", "New", "Interval", "Events"]
    rows = [
        [
            batch.file,
            f"{batch.rows:,}",
            VERDICTS[batch.verdict],
            say.percent(batch.new_share),
            say.span(batch.interval),
            ", ".join(dict.fromkeys(e.kind for e in batch.events if e.kind != "new_class")),
            *(f"{batch.group_sizes[at]:,}" for at in shown),
        ]
        for batch in found.batches
    ]
    return [*header, *(f"Group {at}" for at in shown)], rows


def text(found: Findings) -> str:
    several = len(found.batches) > 1
    parts = ["\n".join(map(wrapped, [f"{found.headline}.", *sentences(found)]))]
    parts += [group_text(found, group, several) for group in found.groups[:MOST_GROUPS]]
    if rest := found.groups[MOST_GROUPS:]:
        parts.append(f"--json and --report have {say.counted(len(rest), 'smaller group')} too.")
    parts += [say.strays(found)] if found.scattered else []
    parts += [Table("", *_batches(found)).text().strip()] if several else []
    return "\n\n".join([*parts, wrapped(f"Next: {found.next_step}")])


def html(found: Findings) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, ""), autoescape=True, undefined=StrictUndefined
    )
    return environment.get_template("summary.html").render(
        found=found,
        say=say,
        sentences=sentences(found),
        groups=found.groups[:MOST_GROUPS],
        batches=_batches(found) if len(found.batches) > 1 else None,
    )
