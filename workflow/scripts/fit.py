import json
from pathlib import Path

from eulac.benchmark.runner import run_batch

run_batch(
    json.loads(snakemake.params.job),
    snakemake.wildcards.batch,
    dict(snakemake.input.items()),
    snakemake.output[0],
    root=str(Path(snakemake.scriptdir).resolve().parents[1]),
    log=snakemake.log[0],
    threads=snakemake.threads,
)
