# Snakemake loads this with every other profile, and it wins: keep cores and resources out.

# An artefact's key already covers its settings, inputs and version.
rerun-triggers: [mtime]
# Each output is written last and at once, so one that exists is whole, even after a crash.
ignore-incomplete: true
scheduler: greedy
