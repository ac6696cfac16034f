"""What is different in a batch from the ones before it."""

from collections.abc import Iterator

from .._scan.wording import counted, percent
from .history import History
from .records import Change
from .reference import window
from .tracking import chance_of_more

LEVEL = 0.001  # for each of the three kinds, over all groups or classes
# Weeks differ by more than chance, so a change must also be large.
GROWTH, REMAINDER = 2, 0.1


def of_groups(
    history: History, batch: int, rows: int, sizes: dict[int, int], founded: dict[int, int]
) -> Iterator[Change]:
    """``founded`` has each new group's rows in earlier batches."""
    for group, earlier in founded.items():
        size = sizes.get(group, 0)
        told = f"{counted(size, 'row')} ({percent(size / rows)})"
        told += f", and {earlier:,} in earlier batches" * bool(earlier)
        yield Change("appeared", f"Group {group} is new: {told}.", group)
    for group in sorted(sizes.keys() - founded.keys()):
        before = [at for at in window(history, batch) if at >= history.first_seen(group)]
        before = _since(history, before, group)
        hits = sum(len(history.members[group].get(at, ())) for at in before)
        total = sum(history.sources[at].rows for at in before)
        if _rose(sizes[group], rows, hits, total, len(sizes)):
            shares = f"from {percent(hits / total)} to {percent(sizes[group] / rows)}"
            yield Change("grew", f"Group {group} grew {shares}.", group)


def of_classes(history: History, batch: int, predicted: dict[str, int]) -> Iterator[Change]:
    """In shares of the rows of known classes, so that a large new group shrinks none."""
    rows, earlier = sum(predicted.values()), window(history, batch)
    for name, count in predicted.items() if rows else ():
        before = _since(history, [at for at in earlier if name in history.scan(at).classes], name)
        scans = [history.scan(at) for at in before]
        hits = sum(scan.predicted[scan.classes.index(name)] for scan in scans)
        total = sum(sum(scan.predicted) for scan in scans)
        if not total:  # the labelled rows' shares are often a choice, and no forecast
            continue
        shares = f"from {percent(hits / total)} to {percent(count / rows)}"
        if _rose(count, rows, hits, total, len(predicted)):
            yield Change("surged", f"{name} surged {shares}.", name=name)
        elif _rose(hits, total, count, rows, len(predicted), 1 / REMAINDER):
            yield Change("vanished", f"{name} vanished, {shares}.", name=name)


def _since(history: History, batches: list[int], subject: int | str) -> list[int]:
    """Back to its last change, so that one change is told once."""
    for count, at in enumerate(batches, 1):
        if any(subject in (own.group, own.name) for own in history.scan(at).changes):
            return batches[:count]
    return batches


def _rose(hits: int, rows: int, before: int, of: int, tests: int, factor: float = GROWTH) -> bool:
    is_large = bool(rows and of) and hits / rows >= factor * before / of
    return is_large and chance_of_more(hits, rows, before, of) * tests < LEVEL
