from pathlib import Path

from eulac.benchmark.published import publish

publish(Path(snakemake.input[0]).parent)
