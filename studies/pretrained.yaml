# The LISN paper's methods on pretrained models, for English to French abstracts.
# docs/methods.md has the results. `data` binds the names that lisn_biomedical.yaml lists.

protect: [medline18, medline19, medline20]

corpora:
  t5_pairs: {select: {from: medline, sample: 750, share: [0, 0.5]}}
  t5_french: {select: {from: lissa, sample: 900, prose: true}}
  t5_backtranslated: {translate: {from: [t5_french], with: t5_reverse, decode: {beam: 1}, shards: 1}}
  t5_retrieved: {retrieve: {from: [retrieval_pool], queries: [t5_pairs], lang: en, hits: 1}}
  t5_memory: {select: {from: medline, sample: 4000, share: [0.5, 1]}}
  # As many pairs as Medline 20 has neighbours
  t5_random: {select: {from: t5_memory, sample: 730}}
  t5_nearest: {rank: {from: [organisers_en_fr], seed: [medline18, medline19], limit: 21000, shards: 1}}

# Each method's row has the updates of its control.
pretrained_training: {max_updates: 80, max_epochs: null, warmup_updates: 10, validate_every: 80}

decode: {precision: int8}

systems:
  t5_reverse: {direction: fr-en, pretrained: google/flan-t5-base}

  t5_small_stock: {direction: en-fr, pretrained: google-t5/t5-small}
  t5_small_full: {from: t5_small_stock, train: [t5_pairs], dev: [medline19]}
  t5_small_lora: {like: t5_small_full, training: {lora: {rank: 16}}}
  t5_small_tags: {like: t5_small_full, tags: [domain, corpus, section]}
  t5_small_retrieved: {like: t5_small_full, train: [t5_pairs, t5_retrieved]}
  t5_small_bt: {like: t5_small_full, train: [t5_pairs, t5_backtranslated]}
  t5_small_tagged_bt: {like: t5_small_bt, tags: [bt]}
  t5_small_primed: {like: t5_small_full, priming: {retriever: fuzzy, baseline: t5_small_full}}
  t5_small_random: {from: t5_small_full, train: [t5_random], training: {max_epochs: 1}}
  t5_small_neighbours: {from: t5_small_full, adapt: {to: medline20, retriever: bm25, store: [t5_memory], k: 1, epochs: 1}}

  t5_base_stock: {direction: en-fr, pretrained: google-t5/t5-base}
  t5_base_full: {from: t5_base_stock, train: [medline, edp], dev: [medline19], training: {max_updates: 380, warmup_updates: 20, validate_every: 380}}
  # A length penalty of 2 beats 1 on Medline 18 and 3 on Medline 19, where a beam of 8 beats 4.
  t5_base_untouched: {like: t5_base_stock, decode: &best_on_dev {precision: float32, beam: 8, length_penalty: 2}}
  # About one epoch. LoRA fits more pairs into the time. Medline 20 has no part in any choice.
  t5_base_selected:
    from: t5_base_stock
    train: [t5_nearest]
    dev: [medline18]
    training:
      lora: {rank: 32}
      max_updates: 1300
      warmup_updates: 40
      validate_every: 650
      select: loss
      average_last: 3
      average_every: 100
    decode: *best_on_dev

budgets:
  demo:
    corpora:
      t5_pairs: {select: {sample: 60}}
      t5_french: {select: {sample: 30}}
      t5_memory: {select: {sample: 200}}
      t5_random: {select: {sample: 60}}
    pretrained_training: {max_updates: 12, warmup_updates: 3, validate_every: 12}
    systems:
      t5_base_full: {training: &brief {max_updates: 12, warmup_updates: 3, validate_every: 12}}
      t5_base_selected: {training: {<<: *brief, average_every: 4}}
  gpu: &on_all_the_data
    corpora:
      t5_pairs: {select: {sample: null}}
      t5_french: {select: {sample: 15000}}
      t5_memory: {select: {sample: null}}
    pretrained_training: {max_updates: 1000, validate_every: 250, patience: null}
    decode: {precision: null}
    systems:
      t5_base_full:
        train: [organisers_en_fr, cochrane, taus]
        tags: [corpus]
        training: {max_updates: 50000, max_epochs: 3, validate_every: 250, patience: 5}
  paper: *on_all_the_data

tables:
  pretrained:
    on_request: true
    columns:
      medline19: {test: medline19}
      medline20: {test: medline20}
      medline20_chrf: {test: medline20, show: chrf}
      medline20_numbers: {test: medline20, show: numbers}
      updates: {show: updates}
      hours: {show: hours}
    rows:
      - {id: parent, system: t5_small_stock, labels: {model: t5-small}}
      - {id: fine-tuning, system: t5_small_full, baseline: parent, labels: {model: t5-small}}
      - {id: LoRA, system: t5_small_lora, baseline: fine-tuning, labels: {model: t5-small}}
      - {id: tags, system: t5_small_tags, baseline: fine-tuning, labels: {model: t5-small}}
      - {id: retrieved pairs, system: t5_small_retrieved, baseline: fine-tuning, labels: {model: t5-small}}
      - {id: back-translation, system: t5_small_bt, baseline: fine-tuning, labels: {model: t5-small}}
      - {id: tagged back-translation, system: t5_small_tagged_bt, baseline: back-translation, labels: {model: t5-small}}
      - {id: priming, system: t5_small_primed, baseline: fine-tuning, labels: {model: t5-small}}
      - {id: then random pairs, system: t5_small_random, baseline: fine-tuning, labels: {model: t5-small}}
      - {id: then neighbours, system: t5_small_neighbours, baseline: then random pairs, labels: {model: t5-small}}
      - {id: larger parent, system: t5_base_stock, baseline: parent, labels: {model: t5-base}}
      - id: larger fine-tuning
        system: t5_base_full
        baseline: larger parent
        labels: {model: t5-base}
        published: {medline20: 38.7}
  against_lisn:
    on_request: true
    columns:
      medline20: {test: medline20}
      updates: {show: updates}
      hours: {show: hours}
    with_gains: true
    rows:
      - {id: untouched, system: t5_base_untouched}
      - {id: adapted, system: t5_base_selected, baseline: untouched, published: {medline20: 38.7}}
