"""A batch's findings and the monitor's status, as text for a terminal."""

from dataclasses import replace
from typing import cast

from .._scan import summary as scan_summary
from .._scan import wording as say
from .._scan.summary import MOST_GROUPS, VERDICTS, wrapped
from .._tables.markup import Table
from .records import MUTED, NEW, BatchFindings, LastingGroup, Status
from .reporting import HEADLINE_CHANGES

TREND_BATCHES, LATEST = 8, 12


def _trend(group: LastingGroup, through: int) -> str:
    shares = [share for batch, share in group.shares.items() if batch <= through]
    return " ".join(f"{share:.1%}" for share in shares[-TREND_BATCHES:])


def _about(group: LastingGroup) -> str:
    traits = [say.column(own.name) for own in group.columns]
    return ", ".join((group.words or traits)[:3]) or f"near {group.nearest_class}"


def _group(found: BatchFindings, group: LastingGroup) -> str:
    state = NEW if group.state == NEW else f"since batch {group.first_seen}"
    size = f"{say.counted(group.size, 'row')} ({say.percent(group.share)})"
    if group.state == MUTED:
        return f"Group {group.group} (muted): {size}"
    if not group.beyond_chance:
        return f"Group {group.group} ({state}): {size}, which is no more than chance would give"
    several = len({example.file for example in group.examples} | {found.batches[0].file}) > 1
    first, *rest = scan_summary.group_text(found, group, several).split("\n")
    trend = [f"  share by batch: {_trend(group, found.batch)}"] * (found.batch > 1)
    return "\n".join([first.replace(":", f" ({state}):", 1), *trend, *rest])


def text(found: BatchFindings) -> str:
    told = [f"These rows are batch {found.batch} already, so nothing was added."] * found.repeated
    told += [f"Batch {found.batch}. {found.headline}."]
    told += [own.sentence for own in found.changes[HEADLINE_CHANGES:]]
    told += scan_summary.sentences(replace(_plain(found), embedders=[]))
    groups = cast(list[LastingGroup], found.groups)
    parts = ["\n".join(map(wrapped, told)), *(_group(found, own) for own in groups[:MOST_GROUPS])]
    if rest := groups[MOST_GROUPS:]:
        parts.append(f"--json and --report have {say.counted(len(rest), 'further group')} too.")
    parts += [say.strays(found)] if found.scattered else []
    return "\n\n".join([*parts, wrapped(f"Next: {found.next_step}")])


def _plain(found: BatchFindings) -> BatchFindings:
    return BatchFindings(**{name: getattr(found, name) for name in found.__dataclass_fields__})


def status_text(status: Status) -> str:
    labelled = say.counted(sum(own.labelled for own in status.classes), "labelled row")
    classes = say.counted(len(status.classes), "class", "es")
    parts = [f"{say.counted(len(status.batches), 'batch', 'es')}; {labelled} of {classes}."]
    batches = [
        [
            str(own.batch),
            own.file,
            own.added[:10],
            f"{own.rows:,}",
            VERDICTS[own.verdict],
            say.percent(own.new_share),
            ", ".join(f"{c.name or f'group {c.group}'} {c.kind}" for c in own.changes),
        ]
        for own in status.batches[-LATEST:]
    ]
    groups = [
        [
            str(own.group),
            f"named {own.name}" if own.name else own.state,
            str(own.first_seen),
            f"{own.total:,}",
            _trend(own, status.batches[-1].batch),
            _about(own),
        ]
        for own in status.groups
    ]
    for header, rows in (
        (["Batch", "File", "Added", "Rows", "Verdict", "New", "Changes"], batches),
        (["Group", "State", "Since", "Rows", "Share by batch", "About"], groups),
    ):
        parts += [Table("", header, rows).text().strip()] if rows else []
    decisions = [
        f"Decision {own.number}, {own.time}: {own.sentence}{' (undone)' * bool(own.undone)}"
        for own in status.decisions[-LATEST:]
    ]
    parts += ["\n".join(decisions)] if decisions else []
    if max(len(status.batches), len(status.decisions)) > LATEST:
        parts.append(f"These are the latest {LATEST} batches and decisions; --json has all.")
    return "\n\n".join(parts)
