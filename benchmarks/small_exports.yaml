# Added to the tutorial's config by small_exports.py. The teacher is the tutorial's model.
studies: [distillation]
corpora:
  sources: {path: sources.en, langs: [en]}
  relabelled: {translate: {with: tuned, shards: 1, decode: {beam: 1}}}
systems:
  teacher: {training: {max_updates: 200}}
  untaught_start: {training: {max_updates: 700}}
  taught_start: {training: {select: loss}}
  student: {training: {select: bleu}}
