# Snakemake reads this by itself on every run.
rerun-incomplete: true  # a killed run's unfinished jobs are simply run again
scheduler: greedy  # the default starts an integer-programming solver before each job
quiet: [rules, host]  # each fit job prints one line of its own
force-use-threads: true  # jobs then share warm worker processes, and do not each start their own
