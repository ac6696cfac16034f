from snakemake.utils import min_version

min_version("9.20")


include: "common.smk"
include: "data.smk"
include: "fits.smk"
include: "results.smk"
