# How Snakemake drives SLURM. Your cluster's own settings go in site.yaml.

executor: slurm
jobs: 50
local-cores: 2
keep-going: true
retries: 2
latency-wait: 60
show-failed-logs: true

# Training requeues itself before its time limit.
slurm-requeue: true

# squeue works without accounting too. It needs SLURM's MinJobAge (300 s by default) to be at
# least three times the first wait.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 5
