# Synthetic text from a model-written lexicon. Its scores show that the methods run, and no more.
# Each corpus only borrows the name of the one that it stands in for.

language_ids:
  demo: {learn_from: [demo_languages_1, demo_languages_2, demo_languages_3, demo_languages_4]}

groups:
  organisers_en_fr: [medline, edp]
  medline_en_fr: [medline]
  cochrane_reference: [cochrane]
  lissa: [medical_fr]
  retrieval_queries: [medline_titles]
  medline18: [medline18_en2fr, medline18_fr2en]
  medline19: [medline19_en2fr, medline19_fr2en]
  medline20: [medline20_en2fr, medline20_fr2en]
  parallel_de_fr: [news_de_fr, notices_de_fr]
  abstracts19_fr_en: [cochrane]
  ufal_fr_en: [medical_en]
  pool_zh_en: [general_pool_zh_en, medical_pool_zh_en]
  biomedical19: [biomedical19_de2en, biomedical19_en2de, biomedical19_zh2en, biomedical19_en2zh]

corpora:
  medline:
    <<: &pairs {langs: [en, fr], language_id: demo}
    format: blocks
    # It leaks three documents of medline18_en2fr, as the real corpus does.
    synthetic: {topic: medical, documents: 260, seed: 1, noise: 0.04, leak: 181}
  edp: {<<: *pairs, format: blocks, synthetic: {topic: medical, documents: 40, seed: 2, noise: 0.04}}
  cochrane: {<<: *pairs, format: blocks, synthetic: {topic: medical, documents: 100, seed: 3}}
  taus: {<<: *pairs, format: tmx, synthetic: {topic: medical, documents: 60, seed: 4, noise: 0.04}}
  mlia: {<<: *pairs, synthetic: {topic: medical, documents: 60, seed: 5, noise: 0.04}}
  general_en_fr: {<<: *pairs, domain: out, synthetic: {topic: general, documents: 500, seed: 6, noise: 0.04}}
  retrieval_pool: {<<: *pairs, domain: out, synthetic: {topic: general, documents: 150, seed: 7}}
  medline_titles: {select: {from: medline, first_sentences: true}}

  medical_fr:
    langs: [fr]
    language_id: demo
    format: tsv
    columns: {fr: fr, document: document}
    split: true
    section: ABS
    synthetic: {topic: medical, documents: 300, seed: 8, rare_terms: true}
  medical_en:
    langs: [en]
    language_id: demo
    format: blocks
    synthetic: {topic: medical, documents: 300, seed: 9, rare_terms: true, noise: 0.04}

  medline18_en2fr:
    <<: &abstracts {format: blocks, tag: medline}
    role: dev
    langs: [en, fr]
    direction: en-fr
    synthetic: {topic: medical, documents: 10, seed: 181}
  medline18_fr2en:
    <<: *abstracts
    role: dev
    langs: [fr, en]
    direction: fr-en
    synthetic: {topic: medical, documents: 10, seed: 182}
  medline19_en2fr:
    <<: *abstracts
    role: dev
    langs: [en, fr]
    direction: en-fr
    synthetic: {topic: medical, documents: 10, seed: 191, rare_terms: true}
  medline19_fr2en:
    <<: *abstracts
    role: dev
    langs: [fr, en]
    direction: fr-en
    synthetic: {topic: medical, documents: 10, seed: 192, rare_terms: true}
  medline20_en2fr:
    <<: *abstracts
    role: test
    langs: [en, fr]
    direction: en-fr
    synthetic: {topic: medical, documents: 40, seed: 201, rare_terms: true}
  medline20_fr2en:
    <<: *abstracts
    role: test
    langs: [fr, en]
    direction: fr-en
    synthetic: {topic: medical, documents: 40, seed: 202, rare_terms: true}

  news_de_fr:
    <<: &de_fr {langs: [de, fr], language_id: demo}
    synthetic: {topic: general, documents: 400, seed: 21, noise: 0.04}
  notices_de_fr: {<<: *de_fr, synthetic: {topic: finance, documents: 1200, seed: 22}}
  newscrawl_fr: {langs: [fr], language_id: demo, synthetic: {topic: general, documents: 150, seed: 23}}
  older_newscrawl_fr: {langs: [fr], language_id: demo, synthetic: {topic: general, documents: 100, seed: 24}}
  newscrawl_de: {langs: [de], language_id: demo, synthetic: {topic: general, documents: 150, seed: 25}}
  newstest2019: {<<: *de_fr, role: dev, synthetic: {topic: general, documents: 20, seed: 219}}
  newstest2020: {<<: *de_fr, role: test, synthetic: {topic: general, documents: 30, seed: 220}}
  newstest2021: {<<: *de_fr, role: test, synthetic: {topic: general, documents: 30, seed: 221}}
  # The test set is the next edition of the notices in the memory.
  ecb_memory: {<<: *de_fr, synthetic: {topic: finance, documents: 40, seed: 26}}
  ecb: {<<: *de_fr, role: test, synthetic: {topic: finance, documents: 40, seed: 26, edition: 2}}

  general_de_en:
    <<: &de_en {langs: [de, en], language_id: demo}
    domain: out
    synthetic: {topic: general, documents: 400, seed: 31, noise: 0.04}
  abstracts19_de_en: {<<: *de_en, synthetic: {topic: medical, documents: 60, seed: 32}}
  ufal_de_en: {<<: *de_en, synthetic: {topic: medical, documents: 140, seed: 33, noise: 0.04}}
  general_zh_en:
    <<: &zh_en {langs: [zh, en], language_id: demo}
    domain: out
    synthetic: {topic: general, documents: 400, seed: 34, noise: 0.04}
  general_pool_zh_en: {<<: *zh_en, domain: out, synthetic: {topic: general, documents: 600, seed: 35}}
  medical_pool_zh_en: {<<: *zh_en, synthetic: {topic: medical, documents: 180, seed: 36}}
  seed_zh_en: {<<: *zh_en, synthetic: {topic: medical, documents: 60, seed: 37}}
  dev_de_en: {<<: *de_en, role: dev, synthetic: {topic: medical, documents: 12, seed: 318}}
  dev_zh_en: {<<: *zh_en, role: dev, synthetic: {topic: medical, documents: 12, seed: 328}}
  biomedical19_de2en:
    {<<: *de_en, role: test, direction: de-en, synthetic: {topic: medical, documents: 20, seed: 319, rare_terms: true}}
  biomedical19_en2de:
    {<<: *de_en, role: test, direction: en-de, synthetic: {topic: medical, documents: 20, seed: 339, rare_terms: true}}
  biomedical19_zh2en:
    {<<: *zh_en, role: test, direction: zh-en, synthetic: {topic: medical, documents: 20, seed: 329, rare_terms: true}}
  biomedical19_en2zh:
    {<<: *zh_en, role: test, direction: en-zh, synthetic: {topic: medical, documents: 20, seed: 349, rare_terms: true}}

  # The language identifier learns from these alone, so that a new corpus changes no other.
  demo_languages_1: {langs: [en, fr], language_id: demo, synthetic: {topic: medical, documents: 200, seed: 101}}
  demo_languages_2: {langs: [de, zh], language_id: demo, synthetic: {topic: medical, documents: 200, seed: 102}}
  demo_languages_3: {langs: [en, fr], language_id: demo, synthetic: {topic: general, documents: 200, seed: 103}}
  demo_languages_4: {langs: [de, zh], language_id: demo, synthetic: {topic: general, documents: 200, seed: 104}}
