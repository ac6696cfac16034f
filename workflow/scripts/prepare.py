import json
import sys

from eulac.benchmark.readers import prepare

try:
    prepare(json.loads(snakemake.params.entry), snakemake.output[0])
except ValueError as error:
    sys.exit(f"Error: {error}")
