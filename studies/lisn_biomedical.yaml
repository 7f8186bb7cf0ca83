# The biomedical systems of LISN's WMT 2021 paper. docs/lisn-biomedical.md lists our readings of it.
#
# `data` binds these names:
#   organisers_en_fr     Ufal, Edp, Medline titles and abstracts, Scielo
#   medline_en_fr        Medline alone
#   cochrane, taus, mlia
#   general_en_fr        out-of-domain text
#   retrieval_pool, retrieval_queries
#   medical_fr, medical_en               monolingual text
#   medline18, medline19, medline20      one corpus per direction

protect: [medline18, medline19, medline20]

groups:
  biomedical: [organisers_en_fr, cochrane, taus]
  all_biomedical: [biomedical, mlia]

corpora:
  retrieved:
    retrieve: {from: [retrieval_pool], queries: [retrieval_queries], lang: en, hits: 2}
  backtranslated_fr:
    translate: {from: [medical_fr], with: F1}
  backtranslated_en:
    translate: {from: [medical_en], with: E1}

vocabularies:
  biomedical: {learn_from: [all_biomedical, medical_fr, medical_en], size: 32000}

training:
  lr: 5.0e-4
  warmup_updates: 4000
  batch_tokens: 4096
  batches_per_update: 4     # the paper's four GPUs
  max_updates: 300000

systems:
  E0: &en_fr {direction: en-fr, vocabulary: biomedical, dev: [medline18, medline19], train: [organisers_en_fr]}
  E1: {<<: *en_fr, train: [biomedical]}
  E2: {<<: *en_fr, train: [biomedical, backtranslated_fr]}
  E3: {<<: *en_fr, train: [biomedical, backtranslated_fr], tags: [bt]}
  E4_general: {<<: *en_fr, train: [general_en_fr], training: {max_epochs: 4, patience: null}}
  E4: {from: E4_general, train: [all_biomedical], training: {max_epochs: null, patience: 10}}
  TE: {<<: *en_fr, train: [biomedical, backtranslated_fr], tags: &three_levels [domain, corpus, section]}
  TE1: &tagged_en_fr {<<: *en_fr, train: [general_en_fr, all_biomedical, retrieved], tags: *three_levels}
  TE2: {from: TE1, train: [all_biomedical, backtranslated_fr]}
  TE3: {from: TE2, train: [cochrane, medline_en_fr]}
  TE4: {<<: *tagged_en_fr, architecture: large}
  TE5: {from: TE4, train: [all_biomedical, backtranslated_fr]}

  F0: &fr_en {<<: *en_fr, direction: fr-en}
  F1: {<<: *fr_en, train: [biomedical]}
  F2: {<<: *fr_en, train: [biomedical, backtranslated_en]}
  F3: {<<: *fr_en, train: [biomedical, backtranslated_en], tags: [bt]}
  F4_general: {<<: *fr_en, train: [general_en_fr], training: {max_epochs: 4, patience: null}}
  F4: {from: F4_general, train: [all_biomedical], training: {max_epochs: null, patience: 10}}
  TF: {<<: *fr_en, train: [biomedical, backtranslated_en], tags: *three_levels}
  TF1: {<<: *tagged_en_fr, direction: fr-en}
  TF2: {from: TF1, train: [all_biomedical, backtranslated_en]}
  TF3: {from: TF2, train: [cochrane, medline_en_fr]}

tables:
  table5:
    tests: [medline20]
    columns:
      system_EN-FR: {of: en-fr, show: system}
      sentences_EN-FR: {of: en-fr, show: sentences}
      EN-FR: {of: en-fr}
      system_FR-EN: {of: fr-en, show: system}
      sentences_FR-EN: {of: fr-en, show: sentences}
      FR-EN: {of: fr-en}
    rows:
      - id: X0
        labels: {train: organisers' data}
        systems: {en-fr: E0, fr-en: F0}
        published: {sentences_EN-FR: 3.4M, EN-FR: 31.6, sentences_FR-EN: 3.4M, FR-EN: 28.8}
      - id: X1
        labels: {train: all biomedical}
        systems: {en-fr: E1, fr-en: F1}
        published: {sentences_EN-FR: 4.5M, EN-FR: 35.8, sentences_FR-EN: 4.5M, FR-EN: 33.6}
      - id: X2
        labels: {train: X1 + BT}
        systems: {en-fr: E2, fr-en: F2}
        published: {sentences_EN-FR: 5.3M, EN-FR: 34.8, sentences_FR-EN: 4.7M, FR-EN: 33.5}
      - id: X3
        labels: {train: X1 + tagged BT}
        systems: {en-fr: E3, fr-en: F3}
        published: {sentences_EN-FR: 5.3M, EN-FR: 36.6, sentences_FR-EN: 4.7M, FR-EN: 32.4}
      - id: X4
        labels: {train: out > biomedical}
        systems: {en-fr: E4, fr-en: F4}
        published: {sentences_EN-FR: 40.5M, EN-FR: 32.3, sentences_FR-EN: 41M, FR-EN: 35.8}

  table6:
    tests: [medline20]
    columns:
      sentences: {show: sentences}
      SUBHEAD: {}
      ABS: {section: ABS}
      US: {section: US}
    rows:
      - id: TE1
        system: TE1
        labels: {train: out + in}
        published: {sentences: 41.7M, SUBHEAD: 36.2, ABS: 36.3, US: 36.3}
      - id: TE2
        system: TE2
        labels: {train: TE1 > in + BT}
        published: {sentences: 47.2M, SUBHEAD: 38.7, ABS: 38.5, US: 38.6}
      - id: TE3
        system: TE3
        labels: {train: TE2 > Cochrane + Medline}
        published: {sentences: 48.0M, SUBHEAD: 38.2, ABS: 38.4, US: 38.3}
      - id: TE4
        system: TE4
        labels: {train: "out + in, large"}
        published: {sentences: 41.7M, SUBHEAD: 36.1, ABS: 36.2, US: 36.3}
      - id: TE5
        system: TE5
        labels: {train: TE4 > in + BT}
        published: {sentences: 47.2M, SUBHEAD: 38.4, ABS: 38.5, US: 38.2}
      - id: TF1
        system: TF1
        labels: {train: out + in}
        published: {sentences: 40.9M, SUBHEAD: 32.1, ABS: 32.0, US: 32.1}
      - id: TF2
        system: TF2
        labels: {train: TF1 > in + BT}
        published: {sentences: 46.4M, SUBHEAD: 35.7, ABS: 35.2, US: 35.2}
      - id: TF3
        system: TF3
        labels: {train: TF2 > Cochrane + Medline}
        published: {sentences: 48.8M, SUBHEAD: 35.3, ABS: 34.9, US: 34.8}

  table7:
    tests: [medline20]
    columns:
      BLEU: {of: plain}
      SUBHEAD: {of: tagged}
      ABS: {of: tagged, section: ABS}
      US: {of: tagged, section: US}
    rows:
      - id: E2
        systems: {plain: E2}
        labels: {train: X1 + BT}
        published: {BLEU: 34.8}
      - id: E3
        systems: {plain: E3}
        labels: {train: X1 + tagged BT}
        published: {BLEU: 36.6}
      - id: TE
        systems: {tagged: TE}
        labels: {train: X1 + BT with three tags}
        published: {SUBHEAD: 37.3, ABS: 37.0, US: 37.0}
      - id: F2
        systems: {plain: F2}
        labels: {train: X1 + BT}
        published: {BLEU: 33.5}
      - id: F3
        systems: {plain: F3}
        labels: {train: X1 + tagged BT}
        published: {BLEU: 32.4}
      - id: TF
        systems: {tagged: TF}
        labels: {train: X1 + BT with three tags}
        published: {SUBHEAD: 34.4, ABS: 34.4, US: 34.4}
