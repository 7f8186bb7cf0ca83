# The systems of Tencent's WMT 2020 biomedical paper. docs/tencent.md lists our readings of it.
#
# `data` binds these names:
#   general_de_en, general_zh_en
#   abstractsYY_XX_en, ufal_XX_en    Table 2's files, in any number but with some German
#   pool_zh_en, seed_zh_en           the text to select from, and in-domain text in either language
#   dev_de_en, dev_zh_en, biomedical19
#   biomedical20                     if you have it

# Without biomedical20, so that supplying it trains nothing.
protect: [dev_de_en, dev_zh_en, biomedical19]

groups:
  biomedical20: []
  abstracts18_es_en: []
  abstracts18_fr_en: []
  abstracts18_pt_en: []
  abstracts19_de_en: []
  abstracts19_fr_en: []
  abstracts19_es_en: []
  abstracts19_pt_en: []
  abstracts20_it_en: []
  abstracts20_ru_en: []
  ufal_de_en: []
  ufal_cs_en: []
  ufal_es_en: []
  ufal_fr_en: []
  ufal_hu_en: []
  ufal_pl_en: []
  ufal_ro_en: []
  ufal_sv_en: []
  with_english_side:
    [abstracts18_es_en, abstracts18_fr_en, abstracts18_pt_en, abstracts19_de_en, abstracts19_fr_en,
     abstracts19_es_en, abstracts19_pt_en, abstracts20_it_en, abstracts20_ru_en, ufal_de_en, ufal_cs_en,
     ufal_es_en, ufal_fr_en, ufal_hu_en, ufal_pl_en, ufal_ro_en, ufal_sv_en]

  in_domain_de_en: [abstracts19_de_en, ufal_de_en]
  real_de_en: [general_de_en, in_domain_de_en]
  all_de_en: [real_de_en, english_into_german]
  with_bt_zh_en: [general_zh_en, english_into_chinese]
  all_zh_en: [with_bt_zh_en, selected_zh_en]

corpora:
  english_into_german:
    translate: {from: [with_english_side], with: en_de_real_large, decode: {beam: 4, length_penalty: 0.6}}
  english_into_chinese:
    translate: {from: [with_english_side], with: en_zh_general_large}
  selected_zh_en:
    rank: {from: [pool_zh_en], seed: [seed_zh_en], share: [0, 0.3], limit: 8500000}

  inactive_de_en:
    rank: {from: [real_de_en], with: de_en_real_large, share: [0, 0.1]}
  active_de_en:
    rank: {from: [real_de_en], with: de_en_real_large, share: [0.1, 1]}
  relabelled_de_en:
    translate: {from: [inactive_de_en], with: de_en_active, forward: true, decode: {beam: 4, length_penalty: 0.6}}

cleaning: {count: tokens, min_words: 3, max_words: 120, max_ratio: 1.5}

vocabularies:
  bpe_de_en: {learn_from: [real_de_en], method: bpe, joint: false, size: 50000}
  bpe_zh_en: {learn_from: [general_zh_en, selected_zh_en], method: bpe, joint: false, size: 50000}

training:
  lr: 7.0e-4
  warmup_updates: 8000
  clip_norm: 0.1
  batch_tokens: 8192
  batches_per_update: 8     # the paper's eight GPUs
  max_updates: 600000
  patience: null
  select: loss

# The tables compare architectures, so no system takes a pretrained parent.
systems:
  de_en_general_deep:
    {direction: de-en, architecture: deep, from_scratch: true, vocabulary: bpe_de_en, train: [general_de_en], dev: [dev_de_en],
     decode: {beam: 4, length_penalty: 0.6}}
  de_en_general_hybrid: {like: de_en_general_deep, architecture: hybrid}
  de_en_general_big: {like: de_en_general_deep, architecture: big_untied, training: {dropout: 0.3}}
  de_en_general_large: {like: de_en_general_big, architecture: big_deep}
  de_en_general: {members: [de_en_general_deep, de_en_general_hybrid, de_en_general_big, de_en_general_large]}

  de_en_real_deep: {like: de_en_general_deep, train: [real_de_en]}
  de_en_real_hybrid: {like: de_en_general_hybrid, train: [real_de_en]}
  de_en_real_big: {like: de_en_general_big, train: [real_de_en]}
  de_en_real_large: {like: de_en_general_large, train: [real_de_en]}
  de_en_real: {members: [de_en_real_deep, de_en_real_hybrid, de_en_real_big, de_en_real_large]}

  de_en_all_deep: {like: de_en_general_deep, train: [all_de_en]}
  de_en_all_hybrid: {like: de_en_general_hybrid, train: [all_de_en]}
  de_en_all_big: {like: de_en_general_big, train: [all_de_en]}
  de_en_all_large: {like: de_en_general_large, train: [all_de_en]}
  de_en_all: {members: [de_en_all_deep, de_en_all_hybrid, de_en_all_big, de_en_all_large]}

  en_de_real_large: {like: de_en_real_large, direction: en-de}
  en_de_all_deep: {like: de_en_all_deep, direction: en-de}
  en_de_all_hybrid: {like: de_en_all_hybrid, direction: en-de}
  en_de_all_big: {like: de_en_all_big, direction: en-de}
  en_de_all_large: {like: de_en_all_large, direction: en-de}
  en_de_all: {members: [en_de_all_deep, en_de_all_hybrid, en_de_all_big, en_de_all_large]}

  zh_en_general_deep:
    {direction: zh-en, architecture: deep, from_scratch: true, vocabulary: bpe_zh_en, train: [general_zh_en], dev: [dev_zh_en],
     training: {average_last: 5}, decode: {beam: 8, length_penalty: 2}}
  zh_en_general_hybrid: {like: zh_en_general_deep, architecture: hybrid}
  zh_en_general_big: {like: zh_en_general_deep, architecture: big_untied, training: {dropout: 0.3}}
  zh_en_general_large: {like: zh_en_general_big, architecture: big_deep}
  zh_en_general: {members: [zh_en_general_deep, zh_en_general_hybrid, zh_en_general_big, zh_en_general_large]}

  zh_en_bt_deep: {like: zh_en_general_deep, train: [with_bt_zh_en]}
  zh_en_bt_hybrid: {like: zh_en_general_hybrid, train: [with_bt_zh_en]}
  zh_en_bt_big: {like: zh_en_general_big, train: [with_bt_zh_en]}
  zh_en_bt_large: {like: zh_en_general_large, train: [with_bt_zh_en]}
  zh_en_bt: {members: [zh_en_bt_deep, zh_en_bt_hybrid, zh_en_bt_big, zh_en_bt_large]}

  zh_en_all_deep: {like: zh_en_general_deep, train: [all_zh_en]}
  zh_en_all_hybrid: {like: zh_en_general_hybrid, train: [all_zh_en]}
  zh_en_all_big: {like: zh_en_general_big, train: [all_zh_en]}
  zh_en_all_large: {like: zh_en_general_large, train: [all_zh_en]}
  zh_en_all: {members: [zh_en_all_deep, zh_en_all_hybrid, zh_en_all_big, zh_en_all_large]}

  en_zh_general_large: {like: zh_en_general_large, direction: en-zh}
  en_zh_all_deep: {like: zh_en_all_deep, direction: en-zh}
  en_zh_all_hybrid: {like: zh_en_all_hybrid, direction: en-zh}
  en_zh_all_big: {like: zh_en_all_big, direction: en-zh}
  en_zh_all_large: {like: zh_en_all_large, direction: en-zh}
  en_zh_all: {members: [en_zh_all_deep, en_zh_all_hybrid, en_zh_all_big, en_zh_all_large]}

  de_en_active: {like: de_en_real_large, train: [active_de_en]}
  de_en_rejuvenated: {like: de_en_real_large, train: [active_de_en, relabelled_de_en]}

tables:
  tencent_table1:
    columns: {DEEP: {of: deep}, HYBRID: {of: hybrid}, BIG: {of: big}, LARGE: {of: large}}
    rows:
      - id: Encoder Layer
        show: encoder_layers
        systems: &four
          {deep: de_en_general_deep, hybrid: de_en_general_hybrid, big: de_en_general_big, large: de_en_general_large}
        published: {DEEP: 40, HYBRID: 40, BIG: 6, LARGE: 20}
      - {id: Decoder Layer, show: decoder_layers, systems: *four, published: {DEEP: 6, HYBRID: 6, BIG: 6, LARGE: 6}}
      - {id: Attention Heads, show: heads, systems: *four, published: {DEEP: 8, HYBRID: 8, BIG: 16, LARGE: 16}}
      - {id: Embedding Size, show: width, systems: *four, published: {DEEP: 512, HYBRID: 512, BIG: 1024, LARGE: 1024}}
      - {id: FFN Size, show: feed_forward, systems: *four, published: {DEEP: 2048, HYBRID: 2048, BIG: 4096, LARGE: 4096}}
      - {id: ON-LSTM Layers, show: recurrent_layers, systems: *four, published: {HYBRID: 5}}
      - {id: German Dictionary, show: source_symbols, systems: *four}
      - {id: English Dictionary, show: target_symbols, systems: *four}
      - {id: Parameters, show: parameters, systems: *four}

  # The paper's Zh/En column is empty.
  tencent_table2:
    columns:
      De_En: {show: lines, of: de, otherwise: not supplied}
      En: {show: lines, of: en, otherwise: not supplied}
    rows:
      - id: wmt18training/es-en
        corpora: {en: abstracts18_es_en}
        published: {En: 287811}
      - id: wmt18training/fr-en
        corpora: {en: abstracts18_fr_en}
        published: {En: 627576}
      - id: wmt18training/pt-en
        corpora: {en: abstracts18_pt_en}
        published: {En: 74645}
      - id: wmt19training/de-en
        corpora: {de: abstracts19_de_en, en: abstracts19_de_en}
        published: {De_En: 40398, En: 40398}
      - id: wmt19training/fr-en
        corpora: {en: abstracts19_fr_en}
        published: {En: 75049}
      - id: wmt19training/es-en
        corpora: {en: abstracts19_es_en}
        published: {En: 100257}
      - id: wmt19training/pt-en
        corpora: {en: abstracts19_pt_en}
        published: {En: 49918}
      - id: wmt20training/it-en
        corpora: {en: abstracts20_it_en}
        published: {En: 14756}
      - id: wmt20training/ru-en
        corpora: {en: abstracts20_ru_en}
        published: {En: 46782}
      - id: shuffled.de-en
        corpora: {de: ufal_de_en, en: ufal_de_en}
        published: {De_En: 37814533, En: 37814533}
      - id: shuffled.cs-en
        corpora: {en: ufal_cs_en}
        published: {En: 48243170}
      - id: shuffled.es-en
        corpora: {en: ufal_es_en}
        published: {En: 92999169}
      - id: shuffled.fr-en
        corpora: {en: ufal_fr_en}
        published: {En: 88526658}
      - id: shuffled.hu-en
        corpora: {en: ufal_hu_en}
        published: {En: 48783611}
      - id: shuffled.pl-en
        corpora: {en: ufal_pl_en}
        published: {En: 39442076}
      - id: shuffled.ro-en
        corpora: {en: ufal_ro_en}
        published: {En: 62034179}
      - id: shuffled.sv-en
        corpora: {en: ufal_sv_en}
        published: {En: 23142661}

  tencent_table3:
    tests: [biomedical19]
    columns: &models
      size: {show: kept}
      DEEP: {of: deep, show: tokenised_bleu}
      HYBRID: {of: hybrid, show: tokenised_bleu}
      BIG: {of: big, show: tokenised_bleu}
      LARGE: {of: large, show: tokenised_bleu}
      ENSEMBLE: {of: all, show: tokenised_bleu}
      DEEP_sacrebleu: {of: deep}
      HYBRID_sacrebleu: {of: hybrid}
      BIG_sacrebleu: {of: big}
      LARGE_sacrebleu: {of: large}
      ENSEMBLE_sacrebleu: {of: all}
    rows:
      - id: General Domain
        corpus: general_de_en
        systems:
          {deep: de_en_general_deep, hybrid: de_en_general_hybrid, big: de_en_general_big, large: de_en_general_large, all: de_en_general}
        published: {size: 37.8M, DEEP: "37.62", HYBRID: "37.81", BIG: "38.03", LARGE: "38.27", ENSEMBLE: "38.95"}
      - id: General + In-domain Data
        baseline: General Domain
        corpus: in_domain_de_en
        systems:
          {deep: de_en_real_deep, hybrid: de_en_real_hybrid, big: de_en_real_big, large: de_en_real_large, all: de_en_real}
        published: {size: 2.5M, DEEP: "38.18", HYBRID: "38.12", BIG: "38.65", LARGE: "39.56", ENSEMBLE: "40.22"}
      - id: General + In-domain + BT In-Domain Data
        baseline: General + In-domain Data
        corpus: english_into_german
        systems:
          {deep: de_en_all_deep, hybrid: de_en_all_hybrid, big: de_en_all_big, large: de_en_all_large, all: de_en_all}
        published: {size: 5.4M, DEEP: "38.55", HYBRID: "38.74", BIG: "38.85", LARGE: "40.16", ENSEMBLE: "40.68"}

  tencent_table4:
    tests: [biomedical19]
    columns: *models
    rows:
      - id: General Domain
        corpus: general_zh_en
        systems:
          {deep: zh_en_general_deep, hybrid: zh_en_general_hybrid, big: zh_en_general_big, large: zh_en_general_large, all: zh_en_general}
        published: {size: 19.1M, DEEP: "20.31", HYBRID: "19.56", BIG: "19.41", LARGE: "20.52", ENSEMBLE: "21.26"}
      - id: General + BT In-Domain Data
        baseline: General Domain
        corpus: english_into_chinese
        systems:
          {deep: zh_en_bt_deep, hybrid: zh_en_bt_hybrid, big: zh_en_bt_big, large: zh_en_bt_large, all: zh_en_bt}
        published: {size: 5.4M, DEEP: "28.52", HYBRID: "28.83", BIG: "29.32", LARGE: "29.80", ENSEMBLE: "31.34"}
      - id: General + BT + OOD In-house Data
        baseline: General + BT In-Domain Data
        corpus: selected_zh_en
        systems:
          {deep: zh_en_all_deep, hybrid: zh_en_all_hybrid, big: zh_en_all_big, large: zh_en_all_large, all: zh_en_all}
        published: {size: 8.5M, DEEP: "29.92", HYBRID: "30.07", BIG: "30.66", LARGE: "32.05", ENSEMBLE: "33.23"}

  tencent_table5:
    tests: [biomedical19]
    columns: &directions
      De_En: {<<: &supplied {otherwise: needs the group biomedical20}, of: de_en, show: tokenised_bleu}
      En_De: {<<: *supplied, of: en_de, show: tokenised_bleu}
      Zh_En: {<<: *supplied, of: zh_en, show: tokenised_bleu}
      En_Zh: {<<: *supplied, of: en_zh, show: tokenised_bleu}
      De_En_sacrebleu: {<<: *supplied, of: de_en}
      En_De_sacrebleu: {<<: *supplied, of: en_de}
      Zh_En_sacrebleu: {<<: *supplied, of: zh_en}
      En_Zh_sacrebleu: {<<: *supplied, of: en_zh}
    rows:
      - {id: ARC, published: {De_En: "38.84", En_De: "35.39", Zh_En: "32.16", En_Zh: "37.09"}}
      - {id: UCAM, published: {De_En: "38.07", En_De: "34.69"}}
      - id: Our System
        systems: &submitted {de_en: de_en_all, en_de: en_de_all, zh_en: zh_en_all, en_zh: en_zh_all}
        published: {De_En: "40.68", En_De: "35.53", Zh_En: "33.23", En_Zh: "37.85"}

  tencent_table6:
    tests: [biomedical20]
    columns: *directions
    rows:
      - {id: Best Official, published: {De_En: "41.65", En_De: "36.89", Zh_En: "35.28", En_Zh: "46.86"}}
      - id: TMT Primary Run
        systems: *submitted
        published: {De_En: "41.65", En_De: "35.24", Zh_En: "30.48", En_Zh: "39.43"}

  tencent_table7:
    baseline: LARGE
    columns:
      Dev: {test: dev_de_en, show: tokenised_bleu}
      Bio19: {test: biomedical19, show: tokenised_bleu}
      Dev_sacrebleu: {test: dev_de_en}
      Bio19_sacrebleu: {test: biomedical19}
    rows:
      - {id: LARGE, system: de_en_real_large, published: {Dev: "52.37", Bio19: "39.56"}}
      - {id: LARGE + data rejuvenation, system: de_en_rejuvenated, published: {Dev: "52.69", Bio19: "40.31"}}
