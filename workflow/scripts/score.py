import json

from eulac.benchmark.scoring import score

score(json.loads(snakemake.params.job), dict(snakemake.input.items()), snakemake.output[0])
