# Snakemake loads this with every other profile, and it wins: keep cores and resources out.

scheduler: greedy
