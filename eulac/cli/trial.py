"""``eulac trial``: one trial of the suite in this folder, in the foreground."""

import pdb
import sys
import traceback
from argparse import Namespace
from pathlib import Path

from .._tables.spreadsheet import write_csv
from ..benchmark.single import SingleTrial, read_config


def run(options: Namespace) -> int:
    sys.path.insert(0, str(Path.cwd()))
    single = SingleTrial(
        read_config(options.configfile, options.config),
        (options.experiment, options.dataset, options.method),
        (options.configuration, options.sample),
        options.set,
    )
    try:
        outcome = single.fit()
    except Exception as error:
        traceback.print_exc()
        if options.pdb:
            pdb.post_mortem(error.__traceback__)
        return 1
    for name, value in single.scores(outcome).items():
        print(f"{name}: {value:.7g}" if isinstance(value, float) else f"{name}: {value}")
    output = options.output or single.usual_output
    write_csv(single.rows(outcome), output, float_format="%.7g")
    print(f"The rows and their predictions are in {output}")
    return 0
