"""``eulac scan``: is anything new in this batch, what is it, and can that be trusted?"""

from argparse import Namespace
from dataclasses import fields
from itertools import count
from pathlib import Path

from .._scan import difference, outputs
from .._scan.findings import Findings
from .._scan.fitting import fit
from .._scan.judging import judge, select
from .._scan.request import Request
from .._scan.wording import listed
from .._store import save
from .._tables.atomic import write_text
from .._tables.compression import content_ending
from . import printing
from .common import check_outputs, exit_code, finish, messages, noting, read_options


def _to_label_path(options: Namespace) -> Path | None:
    """By default a name that is free, as an earlier file may hold a colleague's work."""
    if options.to_label_file and not options.to_label:
        raise ValueError("--to-label-file needs the number of rows: --to-label N.")
    if not options.to_label or options.to_label_file:
        return options.to_label_file
    names = (Path(f"to_label{f'_{n}' if n > 1 else ''}.csv") for n in count(1))
    return next(name for name in names if not name.exists())


def work(options: Namespace) -> tuple[Findings, list[Path]]:
    """The findings, and the files that were written."""
    to_label = _to_label_path(options)
    written = [path for path in (options.rows, options.model, options.report, to_label) if path]
    if "-" in map(str, (options.model, options.report)):
        raise ValueError("a model or a report needs a file's name, not '-'.")
    if len(options.batches) > 1 and any(content_ending(path) == ".h5ad" for path in written):
        raise ValueError("an .h5ad output holds one batch's cells; write several to .csv.")
    inputs = [options.labelled, *options.batches, *options.labels]
    inputs += [path for path in [Path(options.label or "")] if path.is_file()]
    check_outputs(written, inputs, options.json)
    asked = {f.name: getattr(options, f.name) for f in fields(Request) if f.name != "reading"}

    with noting() as caught:
        fitted = fit(Request(reading=read_options(options), **asked))
        selector = select(fitted, options.fdr) if options.fdr else None
        found = judge(fitted, selector)
        if options.rows:
            outputs.write_rows(fitted, selector, options.rows)
        if to_label:
            outputs.write_to_label(fitted, options.to_label, to_label)
        if options.model:
            fitted.model.reference = difference.reference(fitted)
            save(fitted.model, options.model)
    found.warnings = messages(caught)
    if options.report:
        from .._scan.page import draw, page

        points = draw(fitted, found)
        write_text(options.report, page(found, points))
    return found, written


def wrote(written: list[Path], options: Namespace) -> str:
    text = f"\nWrote {listed([*map(str, written)])}" if written else ""
    if options.to_label:
        text += f"\nFill in the last column of {written[-1]}, and pass it back with --labels."
    return text


def run(options: Namespace) -> int:
    found, written = work(options)
    finish(found, printing.scan(found) + wrote(written, options), written, options)
    return exit_code(found.batches, options.fail_above)
