# Seconds a model on one CPU core. Only the synthetic data can be learnt at this size.

subwords: {size: 700}

architectures:
  base: {encoder_layers: 2, decoder_layers: 1, width: 64, feed_forward: 128, heads: 4, pre_norm: true, tie: all}
  large: {encoder_layers: 2, decoder_layers: 1, width: 96, feed_forward: 192, heads: 4, pre_norm: true, tie: all}
  # Copying from a forced prefix takes two decoder layers.
  big: {encoder_layers: 1, decoder_layers: 2, width: 64, feed_forward: 128, heads: 4}
  deep: &deep {encoder_layers: 3, decoder_layers: 1, width: 48, feed_forward: 96, heads: 4}
  hybrid: {<<: *deep, recurrent_layers: 1, chunk_size: 12}
  big_untied: &big {encoder_layers: 1, decoder_layers: 1, width: 64, feed_forward: 128, heads: 4}
  big_deep: {<<: *big, encoder_layers: 2}

training:
  lr: 5.0e-3
  warmup_updates: 200
  clip_norm: 1
  dropout: 0
  batch_tokens: 600
  batches_per_update: 1
  max_updates: 800
  validate_every: 200
  dev_beam: 1
  # Five epochs would reach back to a model that has learnt little.
  average_every: 20

# It has 36 models.
study_training:
  tencent_biomedical: {max_updates: 450, warmup_updates: 100, validate_every: 150}

fine_tuning: {max_updates: 300, validate_every: 100}

pretrained_training: {batch_tokens: 300, max_updates: 12, warmup_updates: 3, validate_every: 12}

# A cluster job that finds no GPU goes on without one, so any cluster can run the demo.
resources: {threads: 1, gpus: 1, cpu_fallback: true, shards: 2}
