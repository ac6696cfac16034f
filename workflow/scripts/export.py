import json

from eulac.benchmark.trials import export

export(
    json.loads(snakemake.params.protocol),
    int(snakemake.wildcards.configuration),
    snakemake.input.data,
    snakemake.input.splits,
    snakemake.output[0],
)
