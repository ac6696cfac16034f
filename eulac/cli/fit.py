"""``eulac fit``: a scan that saves its model, and prints the count of each class."""

from argparse import Namespace

from . import printing
from .common import exit_code, finish
from .scan import work, wrote


def run(options: Namespace) -> int:
    if options.method == "eulac" and (options.to_label or options.fail_above is not None):
        raise ValueError("--to-label and --fail-above need the default method.")
    found, written = work(options)
    text = printing.fit(found, options.augmented_label or "augmented") + wrote(written, options)
    finish(found, text, written, options, warns=options.json)  # the summary has the warnings
    return exit_code(found.batches, options.fail_above)
