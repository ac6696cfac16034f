import json
import sys

from eulac.benchmark.trials import write_splits

try:
    write_splits(
        json.loads(snakemake.params.protocol),
        snakemake.wildcards.batch,
        snakemake.input[0],
        snakemake.output.visible,
        snakemake.output.truth,
    )
except ValueError as error:
    sys.exit(f"Error: {error}")
