# Each method beside a fair control, on real text. docs/methods.md has the results.
# It needs `data: public`, and the PostgreSQL files below.

on_request: true
protect: [pg_dev, pg_test, medline19, medline20, covid_dev, covid_test, news_dev, news_test]

corpora:
  # A repetitive translation memory. PostgreSQL licence; by its developers and French translators.
  pg_memory: &postgresql
    langs: [en, fr]
    path: postgresql/memory.{lang}
    obtain: Take the English and French messages of PostgreSQL, as docs/methods.md describes
  pg_dev: {<<: *postgresql, path: "postgresql/dev.{lang}", role: dev}
  pg_test: {<<: *postgresql, path: "postgresql/test.{lang}", role: test}

  # As many pairs as pg_test has neighbours
  pg_random: {select: {from: pg_memory, sample: 1200}}

  pg_early: {select: {from: pg_memory, share: [0, 0.25]}}

  pg_few: {select: {from: pg_memory, share: [0, 0.04]}}
  pg_french: {langs: [fr], select: {from: pg_memory, share: [0.04, 0.6]}}
  pg_backtranslated: {translate: {from: [pg_french], with: pg_reverse, decode: {beam: 1}, shards: 1}}

  pg_noisy: {select: {from: pg_memory, sample: 1500, wrong_targets: 0.3}}
  pg_inactive: {rank: {from: [pg_noisy], with: pg_all, share: [0, 0.3], shards: 1}}
  pg_active: {rank: {from: [pg_noisy], with: pg_all, share: [0.3, 1], shards: 1}}
  pg_relabelled: {translate: {from: [pg_inactive], with: pg_dropped, forward: true, shards: 1}}

  pg_half: {select: {from: pg_memory, share: [0, 0.5]}}
  pg_other_half: {langs: [fr], select: {from: pg_memory, share: [0.5, 1]}}
  pg_half_backtranslated: {translate: {from: [pg_other_half], with: scratch_reverse, shards: 1}}

  pg_spoilt: {select: {from: pg_memory, wrong_targets: 0.3}}
  pg_spoilt_inactive: {rank: {from: [pg_spoilt], with: scratch_spoilt, share: [0, 0.3], shards: 1}}
  pg_spoilt_active: {rank: {from: [pg_spoilt], with: scratch_spoilt, share: [0.3, 1], shards: 1}}
  pg_spoilt_relabelled: {translate: {from: [pg_spoilt_inactive], with: scratch_dropped, forward: true, shards: 1}}

  pg_hidden: {select: {from: pg_memory, share: [0.5, 1]}}
  pg_by_cross_entropy: {rank: {from: [pg_pool], seed: [pg_few], limit: 2000, shards: 1}}
  pg_bm25_hits: {retrieve: {from: [pg_pool], queries: [pg_few], lang: en, hits: 20}}
  pg_by_bm25: {select: {from: pg_bm25_hits, sample: 2000}}
  pg_whole_pool: {rank: {from: [pg_pool], seed: [pg_few], limit: 1000000, shards: 1}}
  pg_by_chance: {select: {from: pg_whole_pool, sample: 2000}}

  covid_dev: {role: dev, select: {from: tico19_en_fr, hold_out: 100}}
  covid_test: {role: test, select: {from: tico19_en_fr, hold_out: 300}}
  covid: {select: {from: tico19_en_fr, sample: 900}}
  news_dev: {role: dev, domain: out, select: {from: newstest2014_en_fr, hold_out: 100}}
  news_test: {role: test, domain: out, select: {from: newstest2014_en_fr, hold_out: 300}}
  news: {domain: out, select: {from: newstest2013_en_fr, sample: 900}}

  hidden_abstracts: {select: {from: medline, share: [0, 0.5], sample: 3000, prose: true}}
  seed_abstracts: {select: {from: medline, share: [0.5, 1], sample: 1000, prose: true}}
  by_cross_entropy: {rank: {from: [pool], seed: [seed_abstracts], limit: 700, shards: 1}}
  bm25_hits: {retrieve: {from: [pool], queries: [seed_abstracts], lang: en, hits: 1}}
  by_bm25: {select: {from: bm25_hits, sample: 700}}
  # A pool has each line once, so that a sample of it is drawn from all its corpora alike.
  whole_pool: {rank: {from: [pool], seed: [seed_abstracts], limit: 1000000, shards: 1}}
  by_chance: {select: {from: whole_pool, sample: 700}}

groups:
  pg_pool: [pg_hidden, newstest2009_en_fr, newstest2010_en_fr, tatoeba_en_fr]
  pool: [hidden_abstracts, newstest2009_en_fr, newstest2010_en_fr, newstest2011_en_fr, newstest2012_en_fr, tatoeba_en_fr]

decode: {precision: int8}

systems:
  small: {direction: en-fr, pretrained: google-t5/t5-small}
  flan: {direction: fr-en, pretrained: google/flan-t5-base}

  # The budget's own schedule
  pg_tuned: {from: small, train: [pg_memory], dev: [pg_dev]}
  pg_primed: {like: pg_tuned, priming: {retriever: fuzzy, baseline: pg_tuned}}

  pg_early_primed: {like: pg_primed, train: [pg_early], training: {max_epochs: 1}, priming: {baseline: null}}
  pg_grown: {like: pg_early_primed, decode: {store: [pg_memory]}}

  pg_on_random: {from: small, train: [pg_random], dev: [pg_dev], training: {max_epochs: 2}}
  pg_on_neighbours: {from: small, dev: [pg_dev], adapt: {to: pg_test, retriever: fuzzy, store: [pg_memory], k: 2, epochs: 2}}

  # From here on, each row has the updates of its control.
  pg_on_few: {from: small, train: [pg_few], dev: [pg_dev], training: &short {max_updates: 80, max_epochs: null, validate_every: 40}}
  pg_reverse: {from: flan, train: [pg_few], training: {max_epochs: 3, warmup_updates: 5}, dev: [pg_dev]}
  pg_bt: {like: pg_on_few, train: [pg_few, pg_backtranslated]}
  pg_tagged_bt: {like: pg_bt, tags: [bt]}

  pg_all: {from: small, train: [pg_noisy], dev: [pg_dev], training: *short}
  pg_dropped: {like: pg_all, train: [pg_active]}
  pg_rejuvenated: {like: pg_all, train: [pg_active, pg_relabelled]}

  pg_averaged: {like: pg_on_few, training: {average_last: 4, average_every: 15}}
  pg_ensemble: {members: [pg_on_random, pg_dropped]}

  untagged: {from: small, train: [covid, news], dev: [covid_dev, news_dev], training: *short, decode: {cut_above: 64}}
  tagged: {like: untagged, tags: [domain]}

  on_chance: {from: small, train: [by_chance], dev: [medline19], training: {max_updates: 60, max_epochs: null}, decode: {cut_above: 64}}
  on_cross_entropy: {like: on_chance, train: [by_cross_entropy]}
  on_bm25: {like: on_chance, train: [by_bm25]}

  # A second try of each method that shows no gain above, with three seeds.
  brief: {from: small, train: [pg_memory], dev: [pg_dev], seeds: [1, 2, 3], training: {max_updates: 40, warmup_updates: 5, select: loss}}
  brief_primed: {like: brief, priming: {retriever: fuzzy, baseline: brief}}

  # The papers made the other methods for models from scratch.
  scratch:
    direction: en-fr
    train: [pg_memory]
    dev: [pg_dev]
    vocabulary: pg_pieces
    seeds: [1, 2, 3]
    decode: {precision: float32}
  scratch_averaged: {like: scratch, training: {average_last: 5}}
  scratch_deep: {like: scratch, architecture: deep}
  scratch_ensemble: {members: [scratch, scratch_deep]}
  scratch_ensemble_2: {members: [scratch_seed2, scratch_deep_seed2]}
  scratch_ensemble_3: {members: [scratch_seed3, scratch_deep_seed3]}

  scratch_half: {like: scratch, train: [pg_half]}
  scratch_reverse: {like: scratch_half, direction: fr-en, seeds: []}
  scratch_tagged_bt: {like: scratch, train: [pg_half, pg_half_backtranslated], tags: [bt]}

  scratch_spoilt: {like: scratch, train: [pg_spoilt], seeds: []}
  scratch_dropped: {like: scratch, train: [pg_spoilt_active]}
  scratch_rejuvenated: {like: scratch, train: [pg_spoilt_active, pg_spoilt_relabelled]}

  scratch_mixed: {like: scratch, train: [pg_memory, news], vocabulary: mixed_pieces}
  scratch_tagged: {like: scratch_mixed, tags: [domain]}

  scratch_on_chance: {like: scratch_mixed, train: [pg_few, pg_by_chance]}
  scratch_on_cross_entropy: {like: scratch_mixed, train: [pg_few, pg_by_cross_entropy]}
  scratch_on_bm25: {like: scratch_mixed, train: [pg_few, pg_by_bm25]}

vocabularies:
  pg_pieces: {learn_from: [pg_half], size: 1500}
  mixed_pieces: {learn_from: [pg_half, news], size: 1500}

tables:
  evidence_priming:
    systems: [small, pg_tuned, pg_primed, pg_early_primed, pg_grown]
    controls: {pg_primed: [pg_tuned], pg_grown: [pg_early_primed]}
    tests: [pg_test]
    with_gains: true
  evidence_postgresql:
    systems: [small, pg_on_random, pg_on_neighbours, pg_on_few, pg_bt, pg_tagged_bt, pg_averaged, pg_all, pg_dropped, pg_rejuvenated, pg_ensemble]
    controls:
      pg_on_neighbours: [pg_on_random]
      pg_bt: [pg_on_few]
      pg_tagged_bt: [pg_on_few]
      pg_averaged: [pg_on_few]
      pg_dropped: [pg_all]
      pg_rejuvenated: [pg_all, pg_dropped]
      pg_ensemble: [pg_on_random, pg_dropped]
    tests: [pg_test]
    with_gains: true
  evidence_seeds:
    tests: [pg_dev, pg_test]
    metrics: [bleu]
    controls:
      ensemble 1: &members [from scratch, deep]
      ensemble 2: *members
      ensemble 3: *members
    with_gains: true
    rows:
      - {id: brief fine-tuning, system: brief}
      - {id: priming, system: brief_primed, baseline: brief fine-tuning}
      - {id: from scratch, system: scratch}
      - {id: averaging, system: scratch_averaged, baseline: from scratch}
      - {id: deep, system: scratch_deep}
      - {id: ensemble 1, system: scratch_ensemble}
      - {id: ensemble 2, system: scratch_ensemble_2}
      - {id: ensemble 3, system: scratch_ensemble_3}
      - {id: half the pairs, system: scratch_half}
      - {id: tagged back-translation, system: scratch_tagged_bt, baseline: half the pairs}
      - {id: inactive pairs dropped, system: scratch_dropped}
      - {id: rejuvenation, system: scratch_rejuvenated, baseline: inactive pairs dropped}
      - {id: with news, system: scratch_mixed}
      - {id: domain tags, system: scratch_tagged, baseline: with news}
      - {id: random pairs, system: scratch_on_chance}
      - {id: cross-entropy, system: scratch_on_cross_entropy, baseline: random pairs}
      - {id: BM25, system: scratch_on_bm25, baseline: random pairs}
  evidence_tags: {systems: [untagged, tagged], tests: [covid_test, news_test], with_gains: true}
  evidence_selection: {systems: [on_chance, on_cross_entropy, on_bm25], tests: [medline20], with_gains: true}
