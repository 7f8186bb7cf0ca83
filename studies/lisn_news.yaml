# The news systems of LISN's WMT 2021 paper. docs/lisn-news.md lists our readings of it.
#
# `data` binds these names:
#   parallel_de_fr
#   newscrawl_fr, newscrawl_de           monolingual text of 2020
#   older_newscrawl_fr                   of 2018 and 2019
#   newstest2019, newstest2020, newstest2021, ecb
#   ecb_memory                           pairs for Table 10's store alone; the paper has none

protect: [newstest2019, newstest2020, newstest2021, ecb]

groups:
  with_bt_de_fr: [parallel_de_fr, news_backtranslated_fr]
  with_bt_fr_de: [parallel_de_fr, news_backtranslated_de]
  all_stored_de_fr: [with_bt_de_fr, older_news_backtranslated_fr]
  ecb_store: [with_bt_de_fr, ecb_memory]

corpora:
  newscrawl_de_sample:
    select: {from: newscrawl_de, sample: 10000000}
  news_backtranslated_fr:
    translate: {from: [newscrawl_fr], with: fr_de}
  older_news_backtranslated_fr:
    translate: {from: [older_newscrawl_fr], with: fr_de}
  news_backtranslated_de:
    translate: {from: [newscrawl_de_sample], with: de_fr}

vocabularies:
  news_bpe: {learn_from: [parallel_de_fr], method: bpe, size: 40000}

training:
  lr: 7.0e-4
  warmup_updates: 4000
  batch_tokens: 4096
  batches_per_update: 4     # the paper's four GPUs
  max_updates: 300000

systems:
  de_fr: {direction: de-fr, vocabulary: news_bpe, architecture: big, dev: [newstest2019], train: [parallel_de_fr]}
  de_fr_bt: {like: de_fr, train: [with_bt_de_fr]}
  de_fr_bt_tag: {like: de_fr_bt, tags: [bt]}
  de_fr_primed: {like: de_fr, priming: {encoder: de_fr, recipe: paper}}
  de_fr_primed_bt_inference: {like: de_fr_primed, decode: {store: [all_stored_de_fr]}}
  de_fr_primed_bt: {like: de_fr_primed_bt_inference, train: [with_bt_de_fr]}
  de_fr_primed_bt_tag: {like: de_fr_primed_bt, tags: [bt]}
  de_fr_submitted: {like: de_fr_primed_bt_tag, decode: {min_sim: 0.85}}

  fr_de: {like: de_fr, direction: fr-de}
  fr_de_bt: {like: fr_de, train: [with_bt_fr_de]}
  fr_de_bt_tag: {like: fr_de_bt, tags: [bt]}
  fr_de_primed_bt: {like: fr_de_bt, priming: {encoder: fr_de, recipe: paper}}
  fr_de_primed_bt_tag: {like: fr_de_primed_bt, tags: [bt]}
  fr_de_submitted: {like: fr_de_primed_bt_tag, decode: {min_sim: 0.85}}

  ecb_ft70: {from: de_fr_bt_tag, adapt: {to: ecb, encoder: de_fr, store: [ecb_store], min_sim: 0.7}}
  ecb_ft80: {like: ecb_ft70, adapt: {min_sim: 0.8}}
  ecb_primed: {like: de_fr_primed_bt_tag, decode: {store: [ecb_store]}}
  ecb_primed_ft: {from: ecb_primed, adapt: {to: ecb, store: [ecb_store]}}
  ecb_primed_ft70: {like: ecb_primed_ft, adapt: {min_sim: 0.7}}
  ecb_primed_ft80: {like: ecb_primed_ft, adapt: {min_sim: 0.8}}
  ecb_primed70: {like: ecb_primed, decode: {min_sim: 0.7}}
  ecb_primed70_ft70: {like: ecb_primed_ft70, decode: {min_sim: 0.7}}
  ecb_primed80: {like: ecb_primed, decode: {min_sim: 0.8}}
  ecb_primed80_ft80: {like: ecb_primed_ft80, decode: {min_sim: 0.8}}

# Small budgets end long before a model has converged. In the paper's batches, a primed system
# would then have had only a third of its baseline's epochs.
budgets:
  demo: &as_many_epochs
    systems:
      de_fr_primed: {priming: {batch_by: pairs}}
      fr_de_primed_bt: {priming: {batch_by: pairs}}
  laptop: *as_many_epochs
  gpu: *as_many_epochs

tables:
  table8:
    baseline: de_fr
    columns: &news
      newstest2019: {test: newstest2019}
      newstest2020: {test: newstest2020}
      newstest2021: {test: newstest2021, of: submitted}
    rows:
      - id: de_fr
        system: de_fr
        labels: {model: baseline}
        published: {newstest2019: 35.7, newstest2020: 32.8}
      - id: de_fr_bt
        system: de_fr_bt
        labels: {model: baseline + bt}
        published: {newstest2019: 37.5, newstest2020: 33.7}
      - id: de_fr_bt_tag
        system: de_fr_bt_tag
        labels: {model: baseline + bt + tag}
        published: {newstest2019: 37.5, newstest2020: 34.3}
      - id: de_fr_primed
        system: de_fr_primed
        labels: {model: priming}
        published: {newstest2019: 34.6, newstest2020: 33.2}
      - id: de_fr_primed_bt_inference
        system: de_fr_primed_bt_inference
        labels: {model: priming + bt inference}
        published: {newstest2019: 35.2, newstest2020: 33.2}
      - id: de_fr_primed_bt
        system: de_fr_primed_bt
        labels: {model: priming + bt}
        published: {newstest2019: 37.4, newstest2020: 33.9}
      - id: de_fr_primed_bt_tag
        system: de_fr_primed_bt_tag
        labels: {model: priming + bt + tag}
        published: {newstest2019: 36.9, newstest2020: 34.1}
      - id: de_fr_submitted
        system: de_fr_submitted
        systems: {submitted: de_fr_submitted}
        labels: {model: priming + bt + tag + min sim 0.85}
        published: {newstest2019: 37.5, newstest2020: 34.3, newstest2021: 28.1}

  table9:
    baseline: fr_de
    columns: *news
    rows:
      - id: fr_de
        system: fr_de
        labels: {model: baseline}
        published: {newstest2019: 27.7, newstest2020: 27.2}
      - id: fr_de_bt
        system: fr_de_bt
        labels: {model: baseline + bt}
        published: {newstest2019: 32.4, newstest2020: 32.9}
      - id: fr_de_bt_tag
        system: fr_de_bt_tag
        labels: {model: baseline + bt + tag}
        published: {newstest2019: 30.9, newstest2020: 31.0}
      - id: fr_de_primed_bt
        system: fr_de_primed_bt
        labels: {model: priming + bt}
        published: {newstest2019: 29.8, newstest2020: 29.3}
      - id: fr_de_primed_bt_tag
        system: fr_de_primed_bt_tag
        labels: {model: priming + bt + tag}
        published: {newstest2019: 29.5, newstest2020: 29.6}
      - id: fr_de_submitted
        system: fr_de_submitted
        systems: {submitted: fr_de_submitted}
        labels: {model: priming + bt + tag + min sim 0.85}
        published: {newstest2019: 30.4, newstest2020: 30.1, newstest2021: 37.2}

  table10:
    baseline: de_fr
    columns:
      ECB: {test: ecb}
    rows:
      - id: de_fr
        system: de_fr
        labels: {model: baseline}
        published: {ECB: 26.7}
      - id: de_fr_bt_tag
        system: de_fr_bt_tag
        labels: {model: baseline + bt + tag}
        published: {ECB: 25.9}
      - id: ecb_ft70
        system: ecb_ft70
        labels: {model: baseline + bt + tag + FT min sim 0.7}
        published: {ECB: 26.3}
      - id: ecb_ft80
        system: ecb_ft80
        labels: {model: baseline + bt + tag + FT min sim 0.8}
        published: {ECB: 26.1}
      - id: ecb_primed
        system: ecb_primed
        labels: {model: priming + bt + tag}
        published: {ECB: 25.9}
      - id: ecb_primed_ft
        system: ecb_primed_ft
        labels: {model: priming + bt + tag + FT}
        published: {ECB: 25.6}
      - id: ecb_primed_ft70
        system: ecb_primed_ft70
        labels: {model: priming + bt + tag + FT min sim 0.7}
        published: {ECB: 26.3}
      - id: ecb_primed_ft80
        system: ecb_primed_ft80
        labels: {model: priming + bt + tag + FT min sim 0.8}
        published: {ECB: 26.0}
      - id: ecb_primed70
        system: ecb_primed70
        labels: {model: priming + bt + tag + min sim 0.7}
        published: {ECB: 26.3}
      - id: ecb_primed70_ft70
        system: ecb_primed70_ft70
        labels: {model: priming + bt + tag + min sim 0.7 + FT min sim 0.7}
        published: {ECB: 26.5}
      - id: ecb_primed80
        system: ecb_primed80
        labels: {model: priming + bt + tag + min sim 0.8}
        published: {ECB: 26.3}
      - id: ecb_primed80_ft80
        system: ecb_primed80_ft80
        labels: {model: priming + bt + tag + min sim 0.8 + FT min sim 0.8}
        published: {ECB: 26.3}
