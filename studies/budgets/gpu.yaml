# One GPU, for up to a few million sentences. These values have not been tuned on a GPU.
# It states no `decode.precision`, as a job that finds no GPU could not compute 16 bits.

subwords: {size: 8000}

architectures:
  base: {encoder_layers: 4, decoder_layers: 4, width: 256, feed_forward: 1024, heads: 4, pre_norm: true, tie: all}
  large: {encoder_layers: 4, decoder_layers: 4, width: 512, feed_forward: 2048, heads: 8, pre_norm: true, tie: all}
  big: {encoder_layers: 4, decoder_layers: 4, width: 512, feed_forward: 2048, heads: 8}
  deep: &deep {encoder_layers: 12, decoder_layers: 4, width: 256, feed_forward: 1024, heads: 4}
  hybrid: {<<: *deep, recurrent_layers: 2, chunk_size: 64}
  big_untied: &big {encoder_layers: 4, decoder_layers: 4, width: 512, feed_forward: 2048, heads: 8}
  big_deep: {<<: *big, encoder_layers: 8}

training:
  lr: 1.5e-3
  warmup_updates: 1000
  dropout: 0.2
  batch_tokens: 8192
  batches_per_update: 1
  max_updates: 20000
  validate_every: 1000
  patience: 4

fine_tuning: {max_updates: 10000, validate_every: 500}

pretrained_training:
  {batch_tokens: 2048, max_updates: 10000, max_epochs: 3, warmup_updates: 100, dropout: 0.1, validate_every: 500, patience: 4}

resources: {threads: 4, gpus: 1, shards: 4}
