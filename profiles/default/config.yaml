# Snakemake reads this for every run.

# The default starts a solver for each job, which can take longer than the job does.
scheduler: greedy
