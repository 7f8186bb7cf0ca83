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
  # For Tables 1 and 3 alone. `data` binds those that it has.
  ufal_en_fr: []
  edp: []
  medline_titles_en_fr: []
  medline: []
  scielo: []
  cochrane_reference: []
  cochrane_pe: []
  cochrane_google_pe: []
  lissa: []
  med_fr: []
  istex: []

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
  TE4: {<<: *tagged_en_fr, architecture: large, from_scratch: true}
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
  table1:
    columns:
      English: {show: words, lang: en, direction: en-fr}
      French: {show: words, lang: fr, direction: en-fr}
      Sentences: {show: lines, direction: en-fr, otherwise: not supplied}
    rows:
      - {id: Ufal, labels: {kind: parallel}, corpus: ufal_en_fr,
         published: {English: 89.5M, French: 100.3M, Sentences: 2.72M}}
      - {id: Edp, labels: {kind: parallel}, corpus: edp,
         published: {English: 0.04M, French: 0.04M, Sentences: 2.44K}}
      - {id: Medline titles, labels: {kind: parallel}, corpus: medline_titles_en_fr,
         published: {English: 5.97M, French: 6.43M, Sentences: 0.63M}}
      - {id: Medline abstracts, labels: {kind: parallel}, corpus: medline,
         published: {English: 1.23M, French: 1.44M, Sentences: 0.06M}}
      - {id: Scielo, labels: {kind: parallel}, corpus: scielo,
         published: {English: 0.17M, French: 0.21M, Sentences: 7.84K}}
      - {id: Cochrane-Reference, labels: {kind: parallel}, corpus: cochrane_reference,
         published: {English: 2.23M, French: 2.74M, Sentences: 0.12M}}
      - {id: Cochrane-PE, labels: {kind: parallel}, corpus: cochrane_pe,
         published: {English: 0.43M, French: 0.53M, Sentences: 20.5K}}
      - {id: Cochrane-GooglePE, labels: {kind: parallel}, corpus: cochrane_google_pe,
         published: {English: 0.63M, French: 0.77M, Sentences: 30.3K}}
      - {id: Taus, labels: {kind: parallel}, corpus: taus,
         published: {English: 20.1M, French: 23.2M, Sentences: 0.88M}}
      - {id: Mlia, labels: {kind: parallel}, corpus: mlia,
         published: {English: 19.0M, French: 23.0M, Sentences: 1.0M}}
      - {id: IR Retrieved, labels: {kind: parallel}, corpus: retrieved,
         published: {English: 13.2M, French: 14.7M, Sentences: 3.6M}}
      - {id: Medline 18, labels: {kind: development}, corpus: medline18,
         published: {English: 5.7K, French: 6.9K, Sentences: 265}}
      - {id: Medline 19, labels: {kind: development}, corpus: medline19,
         published: {English: 9.8K, French: 12.4K, Sentences: 537}}
      - {id: Medline 20, labels: {kind: test}, corpus: medline20,
         published: {English: 12.7K, French: 16.2K, Sentences: 699}}
      - {id: Lissa_Fr, labels: {kind: monolingual}, corpus: lissa,
         published: {English: 8.79M, French: 7.70M, Sentences: 0.33M}}
      - {id: Med_Fr, labels: {kind: monolingual}, corpus: med_fr,
         published: {English: 16.3M, French: 16.2M, Sentences: 0.06M}}
      - {id: IsTex_Fr, labels: {kind: monolingual}, corpus: istex,
         published: {English: 6.92M, French: 7.84M, Sentences: 0.42M}}
      - {id: Med_En, labels: {kind: monolingual}, corpus: medical_en,
         published: {English: 3.40M, French: 4.02M, Sentences: 0.22M}}
      - {id: Out-of-domain, labels: {kind: out of domain}, corpus: general_en_fr,
         published: {English: 1139M, French: 1292M, Sentences: 35M}}

  table2:
    columns: {English: {show: headings, lang: en}, French: {show: headings, lang: fr}}
    rows:
      - {id: Title, labels: {tag: <H1>}, section: H1}
      - {id: Introduction, labels: {tag: <INT>}, section: INT}
      - {id: Objectives, labels: {tag: <OBJ>}, section: OBJ}
      - {id: Material and Methods, labels: {tag: <MaM>}, section: MaM}
      - {id: Results, labels: {tag: <RES>}, section: RES}
      - {id: Conclusion, labels: {tag: <CON>}, section: CON}

  table3:
    columns:
      Lines: {show: lines, otherwise: not supplied}
      En_words: {show: words, lang: en}
      Fr_words: {show: words, lang: fr}
    rows:
      - {id: Medline, corpus: medline, published: {Lines: 34836, En_words: 742891, Fr_words: 920811}}
      - {id: Edp, corpus: edp, published: {Lines: 1682, En_words: 34167, Fr_words: 37508}}
      - {id: Scielo (wmt16), corpus: scielo, published: {Lines: 7088, En_words: 163275, Fr_words: 199829}}
      - {id: Cochrane-Reference, corpus: cochrane_reference, published: {Lines: 123598, En_words: 2741426, Fr_words: 3308485}}
      - {id: Cochrane-GooglePE, corpus: cochrane_google_pe, published: {Lines: 30866, En_words: 685490, Fr_words: 828436}}
      - {id: Cochrane-PE, corpus: cochrane_pe, published: {Lines: 20693, En_words: 468691, Fr_words: 568262}}

  table4:
    columns: {en-fr: {show: lines, direction: en-fr}, fr-en: {show: lines, direction: fr-en}}
    rows:
      - {id: medline20, corpus: medline20, published: {en-fr: 735, fr-en: 580}}
      - {id: medline18, corpus: medline18, published: {en-fr: 321, fr-en: 347}}
      - {id: medline19, corpus: medline19, published: {en-fr: 493, fr-en: 469}}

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
        baseline: X0
        labels: {train: all biomedical}
        systems: {en-fr: E1, fr-en: F1}
        published: {sentences_EN-FR: 4.5M, EN-FR: 35.8, sentences_FR-EN: 4.5M, FR-EN: 33.6}
      - id: X2
        baseline: X1
        labels: {train: X1 + BT}
        systems: {en-fr: E2, fr-en: F2}
        published: {sentences_EN-FR: 5.3M, EN-FR: 34.8, sentences_FR-EN: 4.7M, FR-EN: 33.5}
      - id: X3
        baseline: X1
        labels: {train: X1 + tagged BT}
        systems: {en-fr: E3, fr-en: F3}
        published: {sentences_EN-FR: 5.3M, EN-FR: 36.6, sentences_FR-EN: 4.7M, FR-EN: 32.4}
      - id: X4
        baseline: X1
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
        baseline: TE1
        system: TE2
        labels: {train: TE1 > in + BT}
        published: {sentences: 47.2M, SUBHEAD: 38.7, ABS: 38.5, US: 38.6}
      - id: TE3
        baseline: TE2
        system: TE3
        labels: {train: TE2 > Cochrane + Medline}
        published: {sentences: 48.0M, SUBHEAD: 38.2, ABS: 38.4, US: 38.3}
      - id: TE4
        baseline: TE1
        system: TE4
        labels: {train: "out + in, large"}
        published: {sentences: 41.7M, SUBHEAD: 36.1, ABS: 36.2, US: 36.3}
      - id: TE5
        baseline: TE2
        system: TE5
        labels: {train: TE4 > in + BT}
        published: {sentences: 47.2M, SUBHEAD: 38.4, ABS: 38.5, US: 38.2}
      - id: TF1
        system: TF1
        labels: {train: out + in}
        published: {sentences: 40.9M, SUBHEAD: 32.1, ABS: 32.0, US: 32.1}
      - id: TF2
        baseline: TF1
        system: TF2
        labels: {train: TF1 > in + BT}
        published: {sentences: 46.4M, SUBHEAD: 35.7, ABS: 35.2, US: 35.2}
      - id: TF3
        baseline: TF2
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
        baseline: E2
        systems: {plain: E3}
        labels: {train: X1 + tagged BT}
        published: {BLEU: 36.6}
      - id: TE
        baseline: E2
        systems: {tagged: TE}
        labels: {train: X1 + BT with three tags}
        published: {SUBHEAD: 37.3, ABS: 37.0, US: 37.0}
      - id: F2
        systems: {plain: F2}
        labels: {train: X1 + BT}
        published: {BLEU: 33.5}
      - id: F3
        baseline: F2
        systems: {plain: F3}
        labels: {train: X1 + tagged BT}
        published: {BLEU: 32.4}
      - id: TF
        baseline: F2
        systems: {tagged: TF}
        labels: {train: X1 + BT with three tags}
        published: {SUBHEAD: 34.4, ABS: 34.4, US: 34.4}
