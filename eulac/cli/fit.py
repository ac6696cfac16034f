"""``eulac fit``: a scan that saves its model, and prints the count of each class."""

from argparse import Namespace

from .._scan import scanning, summary
from .._scan.findings import Findings
from .._scan.wording import span
from .._tables.markup import Table
from .common import finish
from .scan import outputs, request, wrote


def _counts(found: Findings, new: str) -> str:
    interval = span(found.interval) if found.interval else "this method gives no interval"
    rows = [[own.name, str(own.labelled), str(own.predicted)] for own in found.classes]
    notes = [f"{found.headline}."] * bool(found.verdict) + summary.sentences(found)
    return Table(
        f"Estimated share of new rows: {found.new_share:.1%} ({interval})",
        ["Class", "Labelled rows", "Unlabelled rows (predicted)"],
        [*rows, [new, "", str(found.new_rows)]],
        notes=notes + [f"Warning: {message}" for message in found.warnings],
    ).text()


def run(options: Namespace) -> int:
    if options.method == "eulac" and (options.to_label or options.fail_above is not None):
        raise ValueError("--to-label and --fail-above need the default method.")
    result = scanning.run(request(options), outputs(options))
    text = _counts(result, options.augmented_label or "augmented") + wrote(result, options)
    return finish(result, text, options, warns=options.json)  # the table has the warnings
