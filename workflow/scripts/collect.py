import json

from eulac.benchmark.store import collect

collect(
    list(snakemake.input),
    json.loads(snakemake.params.run),
    snakemake.output.trials,
    snakemake.output.provenance,
)
