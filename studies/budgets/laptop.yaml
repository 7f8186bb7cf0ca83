# Minutes a model on one CPU core, for some tens of thousands of real sentences.

subwords: {size: 4000}

architectures:
  base: {encoder_layers: 2, decoder_layers: 2, width: 128, feed_forward: 512, heads: 4, pre_norm: true, tie: all}
  large: {encoder_layers: 2, decoder_layers: 2, width: 160, feed_forward: 640, heads: 4, pre_norm: true, tie: all}
  big: {encoder_layers: 2, decoder_layers: 2, width: 128, feed_forward: 512, heads: 4}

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

fine_tuning: {max_updates: 2800, max_epochs: 2}

resources: {threads: 1, gpus: 1, shards: 4}
