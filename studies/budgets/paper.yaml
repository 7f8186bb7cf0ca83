# The papers' own sizes. Nothing is overridden: vocabularies and schedules stand in each study,
# and the architectures in common/defaults.yaml.

pretrained_training:
  {batch_tokens: 2048, batches_per_update: 4, max_updates: 50000, max_epochs: 5, warmup_updates: 500, dropout: 0.1, validate_every: 1000, patience: 5}

resources: {threads: 8, gpus: 4, shards: 16}
