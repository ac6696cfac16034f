"""The steps of the Snakemake suite. Its public face is ``config.yaml``, not these modules."""
