import json

from eulac.benchmark.present import present_scores

present_scores(
    json.loads(snakemake.params.view),
    list(snakemake.input),
    snakemake.params.folder,
    snakemake.params.strict,
)
