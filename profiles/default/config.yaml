# Snakemake loads this with every other profile, and it wins: keep cores and resources out.

# An artefact's key already covers its settings, inputs and version.
rerun-triggers: [mtime]
rerun-incomplete: true
scheduler: greedy
