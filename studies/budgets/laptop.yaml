# Minutes a model on one CPU core, for some tens of thousands of real sentences.

subwords: {size: 4000}

architectures:
  base: {encoder_layers: 2, decoder_layers: 2, width: 128, feed_forward: 512, heads: 4, pre_norm: true, tie: all}
  large: {encoder_layers: 2, decoder_layers: 2, width: 160, feed_forward: 640, heads: 4, pre_norm: true, tie: all}
  big: {encoder_layers: 2, decoder_layers: 2, width: 128, feed_forward: 512, heads: 4}
  deep: &deep {encoder_layers: 4, decoder_layers: 2, width: 96, feed_forward: 384, heads: 4}
  hybrid: {<<: *deep, recurrent_layers: 1, chunk_size: 24}
  big_untied: &big {encoder_layers: 2, decoder_layers: 2, width: 128, feed_forward: 512, heads: 4}
  big_deep: {<<: *big, encoder_layers: 3}

training:
  lr: 4.0e-3
  warmup_updates: 400
  clip_norm: 1
  dropout: 0
  batch_tokens: 1500
  batches_per_update: 1
  max_updates: 2200
  validate_every: 400
  patience: 3
  dev_beam: 1
  # Five epochs would reach back to a model that has learnt little.
  average_every: 100

# It has 40 models from scratch, on a few thousand pairs.
study_training:
  evidence: {max_updates: 500, warmup_updates: 150, validate_every: 250, average_every: 30}

fine_tuning: {max_updates: 2800, max_epochs: 2}

pretrained_training: {batch_tokens: 700, max_updates: 480, max_epochs: 3, validate_every: 160}

# These models are sized for a CPU, so a cluster job that finds no GPU goes on without one.
resources: {threads: 1, gpus: 1, cpu_fallback: true, shards: 4}
