# A small, fast student of any system, beside a control that had no teacher.
# docs/exporting.md shows how to run it, for any `direction`.
#
# Define these as corpora or groups:
#   memory, dev, test
#   sources         text of the domain in the source language, which the teacher translates
# For another parent, set `systems.stock.pretrained`. For another teacher, such as an ensemble or
# an endpoint, set `corpora.relabelled.translate.with`. For other layers, set
# `systems.untaught_start.student`, which the control and the student share.

on_request: true
protect: [dev, test]

corpus_defaults:
  dev: {role: dev}
  test: {role: test}

corpora:
  relabelled: {translate: {from: [sources], with: teacher, forward: true, decode: {precision: int8}}}

systems:
  stock: {pretrained: google-t5/t5-small}
  teacher: {from: stock, train: [memory], dev: [dev]}

  # Without a limit of epochs, both have the same updates. A model that has lost layers
  # needs a higher rate than one that is only fine-tuned.
  untaught_start:
    from: teacher
    student: {decoder_layers: 2}
    training: {max_epochs: null, relative_lr: 0.005}
    decode: {precision: int8, beam: 1}
  taught_start: {like: untaught_start, train: [memory, relabelled], weights: {memory: 2}}

  # Both end on the real pairs, which correct the teacher's mistakes.
  untaught: {from: untaught_start, training: &last {max_epochs: 2, relative_lr: 0.003}}
  student: {from: taught_start, train: [memory], training: *last}

tables:
  distillation:
    columns:
      test: {test: test}
      test_chrf: {test: test, show: chrf}
      megabytes: {test: test, show: megabytes}
      words_a_second: {test: test, show: words_a_second}
      updates: {show: updates}
      hours: {show: hours}
      teacher_hours: {show: teacher_hours}
    with_gains: true
    rows:
      - {id: teacher, system: teacher}
      - {id: untaught, system: untaught, baseline: teacher}
      - {id: student, system: student, baseline: untaught}
