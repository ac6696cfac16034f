# Needs the extra `slurm`. Add your site's settings under default-resources, as in
#   slurm_partition: short
#   slurm_account: my_project
executor: slurm
jobs: 100
latency-wait: 30
# A fit job runs for minutes. The others take seconds, so they travel in groups.
groups: [prepare=data, split=data, export=export, score=score]
group-components: [export=8, score=2]
retries: 1  # a fit job's second attempt asks for twice the time
