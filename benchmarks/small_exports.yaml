# Added to the tutorial's config by small_exports.py. The teacher is the tutorial's model.
studies: [distillation]
corpora:
  sources: {path: sources.en, langs: [en]}
  relabelled: {translate: {with: tuned, shards: 1, decode: {beam: 1}}}
systems:
  teacher: {training: {max_updates: 200}}
  untaught_start: {student: {encoder_layers: 3, decoder_layers: 2}, training: {max_updates: 800}}
  taught_start: {training: {select: loss}}
  student: {training: {select: bleu}}
