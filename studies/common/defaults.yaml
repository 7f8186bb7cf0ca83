# What every config starts from. Smaller budgets shrink these architectures by name.

architectures:
  # fairseq's transformer_wmt_en_de
  base:
    {encoder_layers: 6, decoder_layers: 6, width: 512, feed_forward: 2048, heads: 8, pre_norm: false, tie: decoder}
  # LISN changes only these two sizes.
  large:
    {encoder_layers: 6, decoder_layers: 6, width: 1024, feed_forward: 4096, heads: 8, pre_norm: false, tie: decoder}
  # The big Transformer, pre-norm and with one embedding table
  big:
    {encoder_layers: 6, decoder_layers: 6, width: 1024, feed_forward: 4096, heads: 16, pre_norm: true, tie: all}
  # Tencent's DEEP, HYBRID, BIG and LARGE
  deep: &deep
    {encoder_layers: 40, decoder_layers: 6, width: 512, feed_forward: 2048, heads: 8, pre_norm: true, tie: none}
  hybrid: {<<: *deep, recurrent_layers: 5, chunk_size: 128}
  big_untied: &big
    {encoder_layers: 6, decoder_layers: 6, width: 1024, feed_forward: 4096, heads: 16, pre_norm: true, tie: none}
  big_deep: {<<: *big, encoder_layers: 20}

# For the descendants of a pretrained model, in place of every other schedule. Each budget sets how long.
pretrained_training:
  relative_lr: 1.5e-3
  warmup_updates: 20
  clip_norm: 1
  dropout: 0
  label_smoothing: 0
  batches_per_update: 1
  dev_beam: 1

language_ids:
  # Joulin et al. 2016, CC BY-SA 3.0
  lid176:
    model:
      url: https://dl.fbaipublicfiles.com/fasttext/supervised-models/lid.176.ftz
      sha256: 8f3472cfe8738a7b6099e8e999c3cbfae0dcd15696aac7d7738a8039db603e83

metrics:
  # Rei et al. 2022, Apache 2.0
  comet: {comet: Unbabel/wmt22-comet-da}
