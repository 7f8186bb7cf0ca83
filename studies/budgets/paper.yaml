# The papers' own sizes. Nothing is overridden: vocabularies and schedules stand in each study,
# and the architectures in common/defaults.yaml.

resources: {threads: 8, gpus: 4, shards: 16}
