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

# squeue works without accounting too. A job that it has forgotten is judged by its output.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 5
