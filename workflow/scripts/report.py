from pathlib import Path

from eulac.benchmark.report import write_report

write_report(Path(snakemake.output[0]).parent)
