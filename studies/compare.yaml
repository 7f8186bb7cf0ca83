# Every method on your own corpora, for any `direction`. docs/compare.md shows how.
#
# Define these as corpora or groups:
#   general, in_domain    pairs; at least one of the two
#   monolingual           in-domain text in the target language, if you have it
#   dev, test
#   general_test          out-of-domain pairs, if you want to see what adapting forgets

on_request: true
protect: [dev, test, general_test]

groups:
  general: []
  in_domain: []
  monolingual: []
  general_test: []

corpus_defaults:
  general: {domain: out}
  dev: {role: dev}
  test: {role: test}
  general_test: {role: test, domain: out}

corpora:
  back_translated: {translate: {from: [monolingual], with: reverse}}
  inactive: {rank: {from: [general, in_domain], with: baseline, share: [0, 0.1]}}
  active: {rank: {from: [general, in_domain], with: baseline, share: [0.1, 1]}}
  relabelled: {translate: {from: [inactive], with: active_only, forward: true}}

vocabularies:
  shared: {learn_from: [general, in_domain]}

systems:
  baseline: {train: [general, in_domain], dev: [dev], vocabulary: shared}
  fine_tuning: {from: baseline, train: [in_domain], needs: [general, in_domain]}
  # The control of what is fine-tuned: as many further updates, on the baseline's own text.
  longer: {from: baseline, train: [general, in_domain], epochs_of: [in_domain], needs: [in_domain]}
  tags: {like: baseline, tags: [domain, corpus, section], needs: [general, in_domain]}

  reverse: {direction: reverse, train: [general, in_domain], dev: [dev], vocabulary: shared, needs: [monolingual]}
  back_translation: {like: baseline, train: [general, in_domain, back_translated], epochs_of: [general, in_domain], tags: [bt], needs: [monolingual]}

  priming: {from: baseline, train: [in_domain], priming: {retriever: fuzzy}, decode: {min_sim: auto}, needs: [in_domain]}

  active_only: {like: baseline, train: [active]}
  rejuvenation: {like: baseline, train: [active, relabelled]}

  ensemble: {members: [baseline, fine_tuning, back_translation, rejuvenation]}

tables:
  compare:
    systems: [baseline, longer, fine_tuning, tags, back_translation, priming, rejuvenation, ensemble]
    controls:
      fine_tuning: [longer]
      priming: [fine_tuning, longer]
      ensemble: [baseline, fine_tuning, back_translation, rejuvenation]
    with_parent: true
    tests: [test]
    optional_tests: [general_test]
