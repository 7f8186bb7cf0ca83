# The papers' own corpora. No address here has been tried; docs/data.md says what to do if one fails.
# A corpus with `obtain` is a file that you supply. `size` is a generous bound, which plans index shards.

borrow:
  public:
    [medline, edp, scielo, medline18, medline19, medline20, biomedical19, dev_zh_en, newstest2019,
     newstest2020, newstest2021]

groups:
  # LISN, biomedical
  organisers_en_fr: [ufal_en_fr, edp, medline_titles_en_fr, medline, scielo]
  medline_en_fr: [medline_titles_en_fr, medline]
  cochrane: [cochrane_reference, cochrane_pe, cochrane_google_pe]
  general_en_fr: [giga_en_fr, commoncrawl_en_fr, europarl_en_fr, news_commentary_en_fr, un_en_fr]
  retrieval_pool: [opus_news_commentary, opus_books, opus_wikipedia]
  retrieval_queries: [medline_titles_en_fr]
  medical_fr: [lissa, med_fr, istex]

  # LISN, news
  parallel_de_fr: [europarl_de_fr, commoncrawl_de_fr, news_commentary_de_fr, wikititles_de_fr]
  older_newscrawl_fr: [newscrawl2018_fr, newscrawl2019_fr]
  ecb_memory: []

  # Tencent
  general_de_en: [europarl_de_en, paracrawl_de_en, news_commentary_de_en, wikititles_de_en]
  general_zh_en: [ccmt_zh_en, un_zh_en, news_commentary_zh_en]
  seed_zh_en: [abstracts19_de_en]

corpora:
  # In-domain English-French
  ufal_en_fr:
    langs: [en, fr]
    path: supplied/ufal/shuffled.fr-en.gz
    <<: &ufal
      format: tsv
      quoted: false
      skip_bad_rows: true
      obtain: Register for the UFAL Medical Corpus at https://ufal.mff.cuni.cz/ufal_medical_corpus
    columns: {fr: 1, en: 2}
    where: {3: medical_corpus}
  medline_titles_en_fr:
    langs: [en, fr]
    path: supplied/medline_titles.{lang}
    section: H1
    obtain: Take the titles of https://zenodo.org/record/5552299, and save one on each line
  cochrane_reference:
    <<: &cochrane
      langs: [en, fr]
      format: blocks
      obtain: Unpack its zip from https://github.com/fyvo/CochraneTranslations, and save it as blocks
    path: supplied/cochrane_reference.{lang}
  cochrane_pe: {<<: *cochrane, path: "supplied/cochrane_pe.{lang}"}
  cochrane_google_pe: {<<: *cochrane, path: "supplied/cochrane_google_pe.{lang}"}
  taus:
    langs: [en, fr]
    path: supplied/taus.{lang}
    obtain: Register for the Corona Crisis corpus at https://md.taus.net/corona
  mlia:
    langs: [en, fr]
    path: supplied/mlia.{lang}
    obtain: Register at http://eval.covid19-mlia.eu/task3/

  # In-domain monolingual text, with a document on each line
  lissa:
    <<: &abstracts {langs: [fr], split: true, section: ABS}
    path: supplied/lissa.fr
    obtain: Private to LISN. Any French medical abstracts will do, one on each line
  med_fr:
    <<: *abstracts
    path: supplied/med_fr.fr
    obtain: Private to LISN. Any French medical articles will do, one on each line
  istex:
    <<: *abstracts
    path: supplied/istex.fr
    obtain: Export French medical abstracts from https://www.istex.fr, one on each line
  medical_en:
    <<: *abstracts
    langs: [en]
    path: supplied/med_en.en
    obtain: Private to LISN. Any English medical abstracts will do, one on each line

  # General English-French
  giga_en_fr:
    <<: &en_fr {langs: [en, fr], domain: out}
    url: https://huggingface.co/datasets/wmt/wmt10/resolve/main-zip/training-giga-fren.zip
    member: giga-fren.release2.fixed.{lang}*
  commoncrawl_en_fr:
    <<: *en_fr
    url: https://www.statmt.org/wmt13/training-parallel-commoncrawl.tgz
    member: commoncrawl.fr-en.{lang}
  europarl_en_fr:
    <<: *en_fr
    url: https://www.statmt.org/wmt13/training-parallel-europarl-v7.tgz
    member: europarl-v7.fr-en.{lang}
  un_en_fr:
    <<: *en_fr
    url: https://huggingface.co/datasets/wmt/wmt13/resolve/main-zip/training-parallel-un.zip
    member: undoc.2000.fr-en.{lang}
  news_commentary_en_fr:
    <<: [*en_fr, &wmt_tsv {quoted: false, skip_bad_rows: true}]
    url: https://data.statmt.org/news-commentary/v15/training/news-commentary-v15.en-fr.tsv.gz
    columns: {en: 1, fr: 2}
  opus_news_commentary:
    {<<: *en_fr, url: "https://object.pouta.csc.fi/OPUS-News-Commentary/v16/moses/en-fr.txt.zip"}
  opus_books: {<<: *en_fr, url: "https://object.pouta.csc.fi/OPUS-Books/v1/moses/en-fr.txt.zip"}
  opus_wikipedia: {<<: *en_fr, url: "https://object.pouta.csc.fi/OPUS-Wikipedia/v1.0/moses/en-fr.txt.zip"}

  # German-French
  europarl_de_fr:
    langs: [de, fr]
    size: 2000000
    url: https://data.statmt.org/wmt19/translation-task/fr-de/bitexts/europarl-v7.{lang}.gz
  commoncrawl_de_fr:
    langs: [de, fr]
    size: 1000000
    url: https://data.statmt.org/wmt19/translation-task/fr-de/bitexts/commoncrawl.{lang}.gz
  news_commentary_de_fr:
    <<: *wmt_tsv
    langs: [de, fr]
    columns: {de: 1, fr: 2}
    url: https://data.statmt.org/news-commentary/v15/training/news-commentary-v15.de-fr.tsv.gz
  wikititles_de_fr:
    <<: *wmt_tsv
    langs: [de, fr]
    columns: {de: 1, fr: 2}
    size: 1500000
    url: https://data.statmt.org/wikititles/v2/wikititles-v2.de-fr.tsv.gz
  newscrawl_fr:
    <<: &newscrawl {langs: [fr], size: 20000000}
    url: https://data.statmt.org/news-crawl/fr/news.2020.fr.shuffled.deduped.gz
  newscrawl2018_fr: {<<: *newscrawl, url: "https://data.statmt.org/news-crawl/fr/news.2018.fr.shuffled.deduped.gz"}
  newscrawl2019_fr: {<<: *newscrawl, url: "https://data.statmt.org/news-crawl/fr/news.2019.fr.shuffled.deduped.gz"}
  newscrawl_de:
    langs: [de]
    size: 100000000
    url: https://data.statmt.org/news-crawl/de/news.2020.de.shuffled.deduped.gz
  # LISN's choice of 1,000 lines is not published.
  ecb_whole: {langs: [de, fr], role: test, url: "https://object.pouta.csc.fi/OPUS-ECB/v1/moses/de-fr.txt.zip"}
  ecb: {role: test, select: {from: ecb_whole, prose: true, sample: 1000}}

  # General German-English and Chinese-English
  europarl_de_en:
    <<: [*wmt_tsv, &de_en {langs: [de, en], domain: out, columns: {de: 1, en: 2}}]
    url: https://www.statmt.org/europarl/v10/training/europarl-v10.de-en.tsv.gz
  paracrawl_de_en:
    <<: [*wmt_tsv, *de_en]
    format: tsv
    columns: {en: 1, de: 2}
    url: https://s3.amazonaws.com/web-language-models/paracrawl/release5.1/en-de.txt.gz
  news_commentary_de_en:
    <<: [*wmt_tsv, *de_en]
    url: https://data.statmt.org/news-commentary/v15/training/news-commentary-v15.de-en.tsv.gz
  wikititles_de_en:
    <<: [*wmt_tsv, *de_en]
    url: https://data.statmt.org/wikititles/v2/wikititles-v2.de-en.tsv.gz
  news_commentary_zh_en:
    <<: [*wmt_tsv, &zh_en {langs: [zh, en], domain: out}]
    columns: {en: 1, zh: 2}
    url: https://data.statmt.org/news-commentary/v15/training/news-commentary-v15.en-zh.tsv.gz
  ccmt_zh_en:
    <<: *zh_en
    path: supplied/ccmt.{lang}
    obtain: Register through the CCMT link of https://www.statmt.org/wmt20/translation-task.html
  un_zh_en:
    <<: *zh_en
    path: supplied/UNv1.0.en-zh.{lang}
    obtain: Register through the UN link of https://www.statmt.org/wmt20/translation-task.html
  pool_zh_en:
    <<: *zh_en
    path: supplied/pool.{lang}
    obtain: Private to Tencent. Any large Chinese-English corpus will do
  dev_de_en:
    langs: [de, en]
    role: dev
    url: https://lindat.mff.cuni.cz/repository/xmlui/bitstream/handle/11234/1-2122/khresmoi-summary-test-set-2.0.zip
    member: khresmoi-summary-dev.{lang}

  # Tencent's Table 2. Of the other pairs, only the English side is used.
  abstracts19_de_en:
    langs: [de, en]
    path: supplied/wmt19training/de-en.{lang}
    obtain: Take it from https://github.com/biomedical-translation-corpora/corpora, and align its sentences
  abstracts18_es_en:
    <<: &english
      langs: [en]
      split: true
      obtain: Unpack it from https://github.com/biomedical-translation-corpora/corpora
    path: supplied/wmt18training/es-en/*en.txt
  abstracts18_fr_en: {<<: *english, path: supplied/wmt18training/fr-en/*en.txt}
  abstracts18_pt_en: {<<: *english, path: supplied/wmt18training/pt-en/*en.txt}
  abstracts19_fr_en: {<<: *english, path: supplied/wmt19training/fr-en/*en.txt}
  abstracts19_es_en: {<<: *english, path: supplied/wmt19training/es-en/*en.txt}
  abstracts19_pt_en: {<<: *english, path: supplied/wmt19training/pt-en/*en.txt}
  abstracts20_it_en: {<<: *english, path: supplied/wmt20training/it-en/*en.txt}
  abstracts20_ru_en: {<<: *english, path: supplied/wmt20training/ru-en/*en.txt}
  ufal_de_en: {<<: *ufal, langs: [de, en], columns: {de: 1, en: 2}, path: supplied/ufal/shuffled.de-en.gz}
  ufal_cs_en:
    <<: [*ufal, &second_column {langs: [en], columns: {en: 2}}]
    path: supplied/ufal/shuffled.cs-en.gz
  ufal_es_en: {<<: [*ufal, *second_column], path: supplied/ufal/shuffled.es-en.gz}
  ufal_fr_en: {<<: [*ufal, *second_column], path: supplied/ufal/shuffled.fr-en.gz}
  ufal_hu_en: {<<: [*ufal, *second_column], path: supplied/ufal/shuffled.hu-en.gz}
  ufal_pl_en: {<<: [*ufal, *second_column], path: supplied/ufal/shuffled.pl-en.gz}
  ufal_ro_en: {<<: [*ufal, *second_column], path: supplied/ufal/shuffled.ro-en.gz}
  ufal_sv_en: {<<: [*ufal, *second_column], path: supplied/ufal/shuffled.sv-en.gz}
