"""The findings as text for a terminal."""

import textwrap

from .._scan import wording as say
from .._scan.findings import NEW_CLASSES, Findings, FoundGroup
from .._tables.markup import Table

WIDTH, MOST_GROUPS = 100, 10


def _wrapped(text: str) -> str:
    return textwrap.fill(text, WIDTH, break_on_hyphens=False, break_long_words=False)


def _group(group: FoundGroup, several: bool) -> str:
    size = f"{say.counted(group.size, 'row')} ({say.percent(group.share)})"
    lines = [f"Group {group.group}: {size}, closest to {group.nearest_class}"]
    lines += [f"  words: {', '.join(group.words[:6])}"] if group.words else []
    lines += [f"  {trait}" for trait in say.traits(group)[:3]]
    for example in group.examples[:2]:
        place = f"  {f'{example.file}, ' if several else ''}{example.unit} {example.line}"
        lines.append(": ".join(filter(None, [place, say.glimpse(example, 80)])))
    return "\n".join(lines)


def _batches(found: Findings) -> str:
    shown = range(min(MOST_GROUPS, len(found.groups)))
    header = ["Batch", "Rows", "New", "95% interval", "Drift", *(f"Group {at}" for at in shown)]
    rows = [
        [
            batch.file,
            f"{batch.rows:,}",
            say.percent(batch.new_share) if batch.verdict in (NEW_CLASSES, None) else "nothing",
            say.span(batch),
            "yes" if batch.drift.detected else "no",
            *(f"{batch.group_sizes[at]:,}" for at in shown),
        ]
        for batch in found.batches
    ]
    return Table("", header, rows).text().strip()


def scan(found: Findings) -> str:
    several = len(found.batches) > 1
    lines = [f"{say.headline(found)}.", say.certainty(found), say.flag_sentence(found)]
    lines.append(" ".join(say.drift_sentences(found.drift)))
    parts = ["\n".join(_wrapped(line) for line in lines if line)]
    parts += [_group(group, several) for group in found.groups[:MOST_GROUPS]]
    if rest := found.groups[MOST_GROUPS:]:
        parts.append(f"--json and --report have {say.counted(len(rest), 'smaller group')} too.")
    parts += [say.strays(found)] if found.scattered else []
    parts += [_batches(found)] if several else []
    return "\n\n".join([*parts, _wrapped(f"Next: {say.next_step(found)}")])


def fit(found: Findings, new: str) -> str:
    interval = "this method gives no interval"
    if found.interval:
        interval = "95% interval {:.1%} to {:.1%}".format(*found.interval)
    rows = [[own.name, str(own.labelled), str(own.predicted)] for own in found.classes]
    notes = [f"{say.headline(found)}."] if found.verdict else []
    notes += say.drift_sentences(found.drift) if found.drift.detected else []
    notes += [say.flag_sentence(found)] if found.flags else []
    return Table(
        f"Estimated share of new rows: {found.new_share:.1%} ({interval})",
        ["Class", "Labelled rows", "Unlabelled rows (predicted)"],
        [*rows, [new, "", str(found.new_rows)]],
        notes=notes + [f"Warning: {message}" for message in found.warnings],
    ).text()
