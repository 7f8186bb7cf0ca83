# Small real corpora. docs/data.md says which stands in for which, with credits and licences.

groups:
  organisers_en_fr: [medline, edp, scielo]
  medline_en_fr: [medline]
  general_en_fr: [newstest2009_en_fr, newstest2010_en_fr, newstest2011_en_fr, multi30k_en_fr, tatoeba_en_fr]
  retrieval_pool: [newstest2012_en_fr, newstest2013_en_fr, newstest2014_en_fr]
  retrieval_queries: [medline_openings]
  medical_fr: [morfitt]
  cochrane_reference: [cochrane]
  lissa: [morfitt]
  medical_en: [cochrane_en]
  medline18: [medline18_en2fr, medline18_fr2en]
  medline19: [medline19_en2fr, medline19_fr2en]
  medline20: [medline20_en2fr, medline20_fr2en]
  parallel_de_fr:
    [newstest2009_de_fr, newstest2010_de_fr, newstest2011_de_fr, newstest2012_de_fr, newstest2013_de_fr,
     multi30k_de_fr, tatoeba_de_fr]
  newstest2021: [newstest2021_de2fr, newstest2021_fr2de]
  general_de_en:
    [newstest2009_de_en, newstest2010_de_en, newstest2011_de_en, newstest2012_de_en, newstest2013_de_en,
     multi30k_de_en, tatoeba_de_en]
  abstracts19_de_en: [emea_dev]
  ufal_de_en: [emea_test]
  abstracts18_fr_en: [scielo, edp]
  abstracts19_fr_en: [medline]
  general_zh_en:
    [newstest2017_zh2en, newstest2018_zh2en, newstest2019_zh2en, newstest2019_en2zh, tatoeba_zh_en]
  pool_zh_en:
    [newstest2020_zh2en, newstest2020_en2zh, newstest2021_zh2en, newstest2021_en2zh, generaltest2022_zh2en,
     generaltest2022_en2zh, general_zh_en, nejm_dev, nejm_test]
  dev_de_en: [biomedical18_de2en, biomedical18_en2de]
  dev_zh_en: [biomedical18_zh2en, biomedical18_en2zh]
  biomedical19: [biomedical19_de2en, biomedical19_en2de, biomedical19_zh2en, biomedical19_en2zh]

corpora:
  # In-domain parallel text
  medline:
    langs: [en, fr]
    format: blocks
    url: https://raw.githubusercontent.com/fyvo/WMT-Biomed-Test/34853c925de87e64f9175f83bfb4d4d3f2c9de42/Train%20data%20with%20section%20information/medline_d1.{lang}
    sha256:
      en: b01e5b0c781afea54b0b5c76edc586dc00ce064f143bb1596f4cee3ad3d740d8
      fr: 5d08d47012d2ce3efe0282b81af6e579f7cb8456c129c28d6c6872666999615e
    ids:
      url: https://raw.githubusercontent.com/fyvo/WMT-Biomed-Test/34853c925de87e64f9175f83bfb4d4d3f2c9de42/Train%20data%20with%20section%20information/medline_d1_id.en
      sha256: 137ecf4d8ed0f1ef8e4d69cfd8e3b48068f44f627e99becc08e5a003dcededcd
  edp:
    langs: [en, fr]
    format: blocks
    url: https://raw.githubusercontent.com/fyvo/WMT-Biomed-Test/34853c925de87e64f9175f83bfb4d4d3f2c9de42/Train%20data%20with%20section%20information/edp_d1.{lang}
    sha256:
      en: b3b41e558dd4e10db9bcc321c428ae8adbdadacd46ccbfbd73c893bf18d54011
      fr: fabeb39dd2e6346b2949ab385b3cfebbac60489c9260248a3bcce0c7d7934e16
    ids:
      url: https://raw.githubusercontent.com/fyvo/WMT-Biomed-Test/34853c925de87e64f9175f83bfb4d4d3f2c9de42/Train%20data%20with%20section%20information/edp_d1_id.en
      sha256: e19406ba500439dc71775942cfddeae761ad20a95172cb27ef7dd88526402d20
  scielo:
    langs: [en, fr]
    format: blocks
    url: https://raw.githubusercontent.com/fyvo/WMT-Biomed-Test/34853c925de87e64f9175f83bfb4d4d3f2c9de42/Train%20data%20with%20section%20information/scielo_d1.{lang}
    sha256:
      en: ee803005074e279fbfb7628f0f229fac51a475d6e3443427ae2247b27b1c27b5
      fr: 813b84c0383f84d36877ab6696e091ac109a0a53097379b11e4e5ac828c03f01
    ids:
      url: https://raw.githubusercontent.com/fyvo/WMT-Biomed-Test/34853c925de87e64f9175f83bfb4d4d3f2c9de42/Train%20data%20with%20section%20information/scielo_d1_id.en
      sha256: 59970bb62aff7e7bcabbd82114f14d1af967b01c89ee23717410a1185cf2f543
  # The Scielo test file, standing in for Cochrane
  cochrane:
    langs: [en, fr]
    format: blocks
    url: https://raw.githubusercontent.com/fyvo/WMT-Biomed-Test/34853c925de87e64f9175f83bfb4d4d3f2c9de42/Document%20level%20test%20sets/scielo_en2fr_d1.{lang}
    sha256:
      en: 0aeda121a0c52bfb6f0f3624606014405afd7bafa439ac80b5d979199fa4d79f
      fr: e96cc3be336651691180d96b873941acc05f68614d312fac0ec07b0c5bd3f84f
  tico19_en_fr:
    langs: [en, fr]
    id_pattern: "^[^:]+"
    # These units have the French of others.
    leave_out: [[462, 735], [1086, 1095], [1107, 1121]]
    url: https://raw.githubusercontent.com/tico-19/tico-19.github.io/d97615f9cffa28ec7de571e00fbd513e5a1c7fc7/data/TM/all.en-fr.tmx.zip
    sha256: 6163c12be9aca3fd11a2d86f762f61d7f5f0608b22afb60bab6e5415d9c455e2
  taus: {select: {from: tico19_en_fr, share: [0, 0.5]}}
  mlia: {select: {from: tico19_en_fr, share: [0.5, 1]}}
  # This Medline has only eight titles, so each abstract's first sentence is the query.
  medline_openings: {select: {from: medline, first_sentences: true}}

  # In-domain monolingual text
  morfitt:
    langs: [fr]
    columns: {fr: abstract, document: identifier}
    quoted: true
    split: true
    section: ABS
    url: https://raw.githubusercontent.com/qanastek/MORFITT/049ee5d430db06a2e0edbcde2d6beac38e817f0f/train.tsv
    sha256: 504bca4e1cd42a6fe04b6d51a07f74c9141029ec4073d53db43b4d0007b49fce
  cochrane_en:
    langs: [en]
    format: blocks
    strip: '^<\w+> ?'
    url: https://raw.githubusercontent.com/fyvo/WMT-Biomed-Test/34853c925de87e64f9175f83bfb4d4d3f2c9de42/Train%20data%20with%20section%20tags/cp_d1.en
    sha256: 91a1664a0bd4a92bc89b747eab1556d7aedb43c615a89b8f80623127a280b364

  # General text
  newstest2009_en_fr:
    langs: [en, fr]
    domain: out
    url:
      en: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-fra/newstest2009.eng
      fr: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2009.fra
    sha256:
      en: 3fc92718e7b994ca0a5dc57e63b68d5c80244a56e5bb1cec11d2e8dd10b3ff3c
      fr: 0ca4995d1dff341488287e1f9d4230073a20bc6e43e268ebf5e7b476f526c07d
  newstest2010_en_fr:
    langs: [en, fr]
    domain: out
    url:
      en: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-fra/newstest2010.eng
      fr: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2010.fra
    sha256:
      en: 1ebece77e333965cbc66fde735a6f17e026b4d6690f4f7fdaba839b7bdadac3b
      fr: 131ee7deb0ea517bdd6a85ca5f6f5ca3136c5f76daba426ef4dde3d60b9e66a9
  newstest2011_en_fr:
    langs: [en, fr]
    domain: out
    url:
      en: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-fra/newstest2011.eng
      fr: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2011.fra
    sha256:
      en: d387569743c0fa9097df4d4e2c1dd9e6ba9ef3cee6e0f473da3204c887dcf8fd
      fr: 9631ea545acf4b921add6baba856b03efae9f0de4c330a314091b3f925506c7f
  newstest2012_en_fr:
    langs: [en, fr]
    domain: out
    url:
      en: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-fra/newstest2012.eng
      fr: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2012.fra
    sha256:
      en: f9e51f85c4948033fc7d77ef427f4d88908a8dd3f778970f62d0baafac3ff97e
      fr: 29aa5aff172127f6adf5625cc2f8e44f579d524700e84f1ec0eb14f4f19719e4
  newstest2013_en_fr:
    langs: [en, fr]
    domain: out
    url:
      en: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-fra/newstest2013.eng
      fr: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2013.fra
    sha256:
      en: ace268a1d9724ca76f6d8e5c720ffdc08f01bdce45630ed8b269dc7918e1c16e
      fr: 909b63be5df3eb8c13e1d5967bf3f0adfdb9f6ed5e638c5bffff563ee2ff7f41
  newstest2014_en_fr:
    langs: [en, fr]
    domain: out
    url:
      en: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-fra/newstest2014.eng
      fr: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-fra/newstest2014.fra
    sha256:
      en: 9a12cb6e8efb3509ebede627e4a9c83ee64935509d561ff70f4b7bd5f93f6096
      fr: 2bd07dc204f965bf88e90adb6223a8cb850f9bf9840df6af1f4945195936656e
  multi30k_en_fr:
    langs: [en, fr]
    domain: out
    url: https://raw.githubusercontent.com/multi30k/dataset/a3d2e0d26b56f3846f66a952536ffed4e401d05a/data/task1/raw/train.{lang}.gz
    sha256:
      en: d79cfa999dd4c51d2cb42499b6796d5a882c3a8a961923c25a898c90f8bbd56f
      fr: 622e75069e9f4c577425c4f277116ce66e63a2401c0a2312d90073cb12379a3c
  tatoeba_en_fr:
    langs: [en, fr]
    domain: out
    url:
      en: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-fra/tatoeba-test-v2021-08-07.eng
      fr: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-fra/tatoeba-test-v2021-08-07.fra
    sha256:
      en: 714a848bd6ab4421cafd1b9b09fd26328306fab1bc8006e820fa77a8cbe57636
      fr: 095313ff04016e5ddeff7557d1c5590f19724d239e424cab313b2d03ca66d365

  # The paper's own dev and test sets
  medline18_en2fr:
    langs: [en, fr]
    role: dev
    direction: en-fr
    format: blocks
    tag: medline
    protected_ids: &test_pmids
      url: https://raw.githubusercontent.com/biomedical-translation-corpora/corpora/48b58aedb2f7d305387c8ba23f9d90a68cca1f4c/blacklist_test_sets.txt
      sha256: 209f922fb5b2647d09188310e20d0e71ee52358922037e016318c7aed936e4d1
    url: https://raw.githubusercontent.com/fyvo/WMT-Biomed-Test/34853c925de87e64f9175f83bfb4d4d3f2c9de42/Document%20level%20test%20sets/medline18_en2fr_d1.{lang}
    sha256:
      en: 44ec0d720da3f817e30ca3da5880891d2b74f2a05f1bb32e41af22b39ccc3daa
      fr: 7a55c638e9b3777a90cfe5faa61a3058b724afb50d3496b03e535b948bc3db8e
    ids:
      url: https://raw.githubusercontent.com/fyvo/WMT-Biomed-Test/34853c925de87e64f9175f83bfb4d4d3f2c9de42/Document%20level%20test%20sets/medline18_en2fr_d1_id.en
      sha256: d9b58c2df9077d0fdfd7681dd3a2341c9cf7193a06bd56684cd1642fdcbeb786
  medline18_fr2en:
    langs: [fr, en]
    role: dev
    direction: fr-en
    format: blocks
    tag: medline
    protected_ids: *test_pmids
    url: https://raw.githubusercontent.com/fyvo/WMT-Biomed-Test/34853c925de87e64f9175f83bfb4d4d3f2c9de42/Document%20level%20test%20sets/medline18_fr2en_d1.{lang}
    sha256:
      fr: eb1373ed27c88070ff30781e2713730f780ebc2e4c7a8d45ec42323cbfcf5f7f
      en: b73132186eca45855327b858efbb7bbde2d7a1e8ae0c8f4c0ca20538c5e3728c
    ids:
      url: https://raw.githubusercontent.com/fyvo/WMT-Biomed-Test/34853c925de87e64f9175f83bfb4d4d3f2c9de42/Document%20level%20test%20sets/medline18_fr2en_d1_id.fr
      sha256: 23df8ed793b19503e925dbc582fd0d5ec7084d16ae54e786f8fcd988568ae8ed
  medline19_en2fr:
    langs: [en, fr]
    role: dev
    direction: en-fr
    format: blocks
    tag: medline
    protected_ids: *test_pmids
    url: https://raw.githubusercontent.com/fyvo/WMT-Biomed-Test/34853c925de87e64f9175f83bfb4d4d3f2c9de42/Document%20level%20test%20sets/medline19_en2fr_d1.{lang}
    sha256:
      en: e495d41d7254763eff9b3820be4ae11adf10e1fc3d5c50a811c7a9c02e6ed468
      fr: 1d053aef467140f8c8195d049b06a7e721c44775b2dbacdacbe56d3454d01289
    ids:
      url: https://raw.githubusercontent.com/fyvo/WMT-Biomed-Test/34853c925de87e64f9175f83bfb4d4d3f2c9de42/Document%20level%20test%20sets/medline19_en2fr_d1_id.en
      sha256: 2dbc6c1f91e9c8809a5b28b1884455fd21167d9587b9db16ce5d6b281f54156f
  medline19_fr2en:
    langs: [fr, en]
    role: dev
    direction: fr-en
    format: blocks
    tag: medline
    protected_ids: *test_pmids
    url: https://raw.githubusercontent.com/fyvo/WMT-Biomed-Test/34853c925de87e64f9175f83bfb4d4d3f2c9de42/Document%20level%20test%20sets/medline19_fr2en_d1.{lang}
    sha256:
      fr: 33d355b2302cbffd0f8c9061b97c62d1e67ad02d3737ec0194e523c6539bb5be
      en: 44b4b8fd10bcb2da1b112ce0f84adef933d073f8d99bb89128911f88134d3421
    ids:
      url: https://raw.githubusercontent.com/fyvo/WMT-Biomed-Test/34853c925de87e64f9175f83bfb4d4d3f2c9de42/Document%20level%20test%20sets/medline19_fr2en_d1_id.fr
      sha256: d1e4dcb99f3a63e9e2ecab5566386f63926d3fde346e5ccb1164353b306abfc0
  medline20_en2fr:
    langs: [en, fr]
    role: test
    direction: en-fr
    format: blocks
    tag: medline
    protected_ids: *test_pmids
    url: https://raw.githubusercontent.com/fyvo/WMT-Biomed-Test/34853c925de87e64f9175f83bfb4d4d3f2c9de42/Document%20level%20test%20sets/medline20_en2fr_d1.{lang}
    sha256:
      en: 95024d9752d5f8f570a9c54493fba5fa04958b060902d10c4d444fc3f61556eb
      fr: c2b40b0d9e4e163b4337efbd289eb0815147b5c9e2ee2dc5d31b70787df25c43
    ids:
      url: https://raw.githubusercontent.com/fyvo/WMT-Biomed-Test/34853c925de87e64f9175f83bfb4d4d3f2c9de42/Document%20level%20test%20sets/medline20_en2fr_d1_id.en
      sha256: 6b33452010d67a886bb21ed666da37e761671e1ff13762a3261b837123f82648
  medline20_fr2en:
    langs: [fr, en]
    role: test
    direction: fr-en
    format: blocks
    tag: medline
    protected_ids: *test_pmids
    url: https://raw.githubusercontent.com/fyvo/WMT-Biomed-Test/34853c925de87e64f9175f83bfb4d4d3f2c9de42/Document%20level%20test%20sets/medline20_fr2en_d1.{lang}
    sha256:
      fr: 801f69de8c6c7c5cfadda790ccc50a750ad628507a8c84f1c13cb5a48fe314d6
      en: 9501e0945c5e30c7b565a11cf2c1963b323cfc9e7887c7fd700b19c9ba4371fb
    ids:
      url: https://raw.githubusercontent.com/fyvo/WMT-Biomed-Test/34853c925de87e64f9175f83bfb4d4d3f2c9de42/Document%20level%20test%20sets/medline20_fr2en_d1_id.fr
      sha256: 12abd34d80c7cf79e51e44ebaecbcb46ef45d6aa6773e3b55dd45ce2379254d1

  # German and French: parallel text
  newstest2009_de_fr:
    langs: [de, fr]
    url:
      de: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2009.deu
      fr: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2009.fra
    sha256:
      de: c3a23d90e89c080cd3257a23365187e91939be4067176861fb88df7f61864b40
      fr: 0ca4995d1dff341488287e1f9d4230073a20bc6e43e268ebf5e7b476f526c07d
  newstest2010_de_fr:
    langs: [de, fr]
    url:
      de: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2010.deu
      fr: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2010.fra
    sha256:
      de: 4f4b02d3abe150ca47a745d138d90f688edb20dd2d2fedca16aa05fd1e2018b1
      fr: 131ee7deb0ea517bdd6a85ca5f6f5ca3136c5f76daba426ef4dde3d60b9e66a9
  newstest2011_de_fr:
    langs: [de, fr]
    url:
      de: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2011.deu
      fr: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2011.fra
    sha256:
      de: 033bc05659f61c5e51170973267d21e23a9a968557b866f3842c92e416a60e1b
      fr: 9631ea545acf4b921add6baba856b03efae9f0de4c330a314091b3f925506c7f
  newstest2012_de_fr:
    langs: [de, fr]
    url:
      de: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2012.deu
      fr: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2012.fra
    sha256:
      de: 946b9587b79271b0f3ce9cc8c0e5b310e3021ef598e1ba5dc2a24fef8960de30
      fr: 29aa5aff172127f6adf5625cc2f8e44f579d524700e84f1ec0eb14f4f19719e4
  newstest2013_de_fr:
    langs: [de, fr]
    url:
      de: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2013.deu
      fr: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2013.fra
    sha256:
      de: d7ea35ab91ff3709e03ad9cb6bf5b4f2cc775cd2d72efd5254c4aec5e69663ca
      fr: 909b63be5df3eb8c13e1d5967bf3f0adfdb9f6ed5e638c5bffff563ee2ff7f41
  multi30k_de_fr:
    langs: [de, fr]
    url:
      de: https://raw.githubusercontent.com/multi30k/dataset/a3d2e0d26b56f3846f66a952536ffed4e401d05a/data/task1/raw/train.de.gz
      fr: https://raw.githubusercontent.com/multi30k/dataset/a3d2e0d26b56f3846f66a952536ffed4e401d05a/data/task1/raw/train.fr.gz
    sha256:
      de: 726e39b2fa9eb9ffb6dc763fb35a179f80fae06ffc5d28b6ace5faa883de28a6
      fr: 622e75069e9f4c577425c4f277116ce66e63a2401c0a2312d90073cb12379a3c
  tatoeba_de_fr:
    langs: [de, fr]
    url:
      de: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/tatoeba-test-v2021-08-07.deu
      fr: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/tatoeba-test-v2021-08-07.fra
    sha256:
      de: 71215a6eef49fc5fd57df86d9afec37a08ea395791b76f325368808c51d7f6ab
      fr: 490fbd59997d17c7c7fbbb36e1fe25aa8d251296ee2db59cac49c7ba369d5028

  # Monolingual news
  newscrawl_fr: {langs: [fr], select: {from: newstest2014_en_fr, share: [0, 0.67]}}
  older_newscrawl_fr: {langs: [fr], select: {from: newstest2014_en_fr, share: [0.67, 1]}}
  newscrawl_de:
    langs: [de]
    delimiter: ;
    quote: "'"
    columns: {de: 2}
    split: true
    url: https://raw.githubusercontent.com/tblock/10kGNAD/da845fe4a16f02a8de10903ffbc636d1c8d21862/test.csv
    sha256: 68ba71a01919261f36b362b6a31e7fa34255dde102a5586db23d72eae2e41514

  # The paper's own dev and test sets
  newstest2019:
    langs: [de, fr]
    role: dev
    url:
      de: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2019.deu
      fr: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2019.fra
    sha256:
      de: 4a1adb3a7bb4f1c1e14064ab096fdd59882473d3afde64093c9f337c8843083e
      fr: 55beb7f4768348528d98a278d99d84b070ec836352c23770b14991fa57f19900
  newstest2020:
    langs: [de, fr]
    role: test
    url:
      de: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2020.deu
      fr: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2020.fra
    sha256:
      de: c441540e6d6fde5acdfb8c867f3309db9e9163131c1c4697a22f6d9e309c7336
      fr: b90c61f9e6174898d825fc97dae3a3f85faa04b384dfa705e5532baa5fbd58db
  newstest2021_de2fr:
    langs: [de, fr]
    role: test
    direction: de-fr
    url:
      de: https://raw.githubusercontent.com/wmt-conference/wmt21-news-systems/f41750dadbf2ba6ab01ca5380347d253298a3427/txt/sources/newstest2021.de-fr.src.de
      fr: https://raw.githubusercontent.com/wmt-conference/wmt21-news-systems/f41750dadbf2ba6ab01ca5380347d253298a3427/txt/references/newstest2021.de-fr.ref.A.fr
    sha256:
      de: 2d7d45ead24f121031e9fb57a7667870ef4f9af7d7805e3eaab59d90914cd473
      fr: dbbe70125cd857319ea3de470b334be80cb53aed149f7805ac2ad3b5d6a203b8
  newstest2021_fr2de:
    langs: [fr, de]
    role: test
    direction: fr-de
    url:
      fr: https://raw.githubusercontent.com/wmt-conference/wmt21-news-systems/f41750dadbf2ba6ab01ca5380347d253298a3427/txt/sources/newstest2021.fr-de.src.fr
      de: https://raw.githubusercontent.com/wmt-conference/wmt21-news-systems/f41750dadbf2ba6ab01ca5380347d253298a3427/txt/references/newstest2021.fr-de.ref.A.de
    sha256:
      fr: f23939f9afcb7f423b2128f3c01f8f215e9de2730a58feed95fdf9ac590eb807
      de: 09c743c31b4be36e1ed4a1b533b23dee2fa29061885d70bf67f51da63c8ab2ec

  # EUR-Lex, standing in for ECB. Half of it is numbers and codes.
  eurlex_dev:
    langs: [de, fr]
    strip: "<[^>]+>"
    url:
      de: https://raw.githubusercontent.com/amazon-science/mt-markup-tags/eeee3ede1ee217ca8109785bfe2eb1d0046c9ff4/data/dev-eurlex.de
      fr: https://raw.githubusercontent.com/amazon-science/mt-markup-tags/eeee3ede1ee217ca8109785bfe2eb1d0046c9ff4/data/dev-eurlex.fr
    sha256:
      de: 88dfe1412cd3ce02094065b368c1c35d3d0fa159937e7d0bf74926770af7d055
      fr: 3821203d9132335032d382e9bf5decd6473a9e21a6ab95c89fe9c41f06915c89
  eurlex_test:
    langs: [de, fr]
    role: test
    strip: "<[^>]+>"
    url:
      de: https://raw.githubusercontent.com/amazon-science/mt-markup-tags/eeee3ede1ee217ca8109785bfe2eb1d0046c9ff4/data/test-eurlex.de
      fr: https://raw.githubusercontent.com/amazon-science/mt-markup-tags/eeee3ede1ee217ca8109785bfe2eb1d0046c9ff4/data/test-eurlex.fr
    sha256:
      de: d285ec2b22d8b78f6baf34e1ce3b2a222b95c86444f7440761c5dc5a02edf6b9
      fr: d853c4b40bb7ea709cb6f0bdd92598e7104eb48ec2fe7e27d23bf995a0eb91d1
  ecb_memory: {select: {from: eurlex_dev, prose: true}}
  ecb: {role: test, select: {from: eurlex_test, prose: true}}

  # German and English: general text, and drug leaflets
  newstest2009_de_en:
    langs: [de, en]
    domain: out
    url:
      de: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2009.deu
      en: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-fra/newstest2009.eng
    sha256:
      de: c3a23d90e89c080cd3257a23365187e91939be4067176861fb88df7f61864b40
      en: 3fc92718e7b994ca0a5dc57e63b68d5c80244a56e5bb1cec11d2e8dd10b3ff3c
  newstest2010_de_en:
    langs: [de, en]
    domain: out
    url:
      de: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2010.deu
      en: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-fra/newstest2010.eng
    sha256:
      de: 4f4b02d3abe150ca47a745d138d90f688edb20dd2d2fedca16aa05fd1e2018b1
      en: 1ebece77e333965cbc66fde735a6f17e026b4d6690f4f7fdaba839b7bdadac3b
  newstest2011_de_en:
    langs: [de, en]
    domain: out
    url:
      de: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2011.deu
      en: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-fra/newstest2011.eng
    sha256:
      de: 033bc05659f61c5e51170973267d21e23a9a968557b866f3842c92e416a60e1b
      en: d387569743c0fa9097df4d4e2c1dd9e6ba9ef3cee6e0f473da3204c887dcf8fd
  newstest2012_de_en:
    langs: [de, en]
    domain: out
    url:
      de: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2012.deu
      en: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-fra/newstest2012.eng
    sha256:
      de: 946b9587b79271b0f3ce9cc8c0e5b310e3021ef598e1ba5dc2a24fef8960de30
      en: f9e51f85c4948033fc7d77ef427f4d88908a8dd3f778970f62d0baafac3ff97e
  newstest2013_de_en:
    langs: [de, en]
    domain: out
    url:
      de: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-fra/newstest2013.deu
      en: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-fra/newstest2013.eng
    sha256:
      de: d7ea35ab91ff3709e03ad9cb6bf5b4f2cc775cd2d72efd5254c4aec5e69663ca
      en: ace268a1d9724ca76f6d8e5c720ffdc08f01bdce45630ed8b269dc7918e1c16e
  multi30k_de_en:
    langs: [de, en]
    domain: out
    url: https://raw.githubusercontent.com/multi30k/dataset/a3d2e0d26b56f3846f66a952536ffed4e401d05a/data/task1/raw/train.{lang}.gz
    sha256:
      de: 726e39b2fa9eb9ffb6dc763fb35a179f80fae06ffc5d28b6ace5faa883de28a6
      en: d79cfa999dd4c51d2cb42499b6796d5a882c3a8a961923c25a898c90f8bbd56f
  tatoeba_de_en:
    langs: [de, en]
    domain: out
    url:
      de: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-eng/tatoeba-test-v2021-08-07.deu
      en: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/deu-eng/tatoeba-test-v2021-08-07.eng
    sha256:
      de: a06d3300c05158e83bb5c1709a0bf5aecc2e28c895e66f03b1c914a7fdd8c8c6
      en: 5d0e3169914a5e3f4ca7bdec670880f2025385c5a7e29547d9cbd7992105e77f
  emea_dev:
    langs: [de, en]
    url: https://raw.githubusercontent.com/rangehow/KNNLM-NMT/69d43b75980bed0bb648e50cf0e923d317a83e04/data/medical/dev.{lang}
    sha256:
      de: 09829c3ac1878e9b3ff7816bec42e46889c0f269b15cb03ac7414f02f809bd7a
      en: 1076609378718758e6eb29a19f4ac07f04d60ec368fe940995a1d37978136379
  emea_test:
    langs: [de, en]
    url: https://raw.githubusercontent.com/rangehow/KNNLM-NMT/69d43b75980bed0bb648e50cf0e923d317a83e04/data/medical/test.{lang}
    sha256:
      de: 3aadf95310c5b6db663d077b59fe592f8a8b78a4c0de1167de6dff530b62a4da
      en: 3f40a5ad346c1aa1960d3d5bb79bc051c2214ead98dc743711b015e0924d613f

  # Chinese and English: general text
  newstest2017_zh2en:
    langs: [zh, en]
    domain: out
    url:
      zh: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/zho-eng/newstest2017.zho
      en: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/zho-eng/newstest2017.eng
    sha256:
      zh: cdb2e71249ad0f39796d13e16723f6d2c4f71c6f3724806e1f46e7810f7355c0
      en: 58c844d4e3c0baf7dd9b470868aa0f88ba3951a74be2fe98f7e11e19df622351
  newstest2018_zh2en:
    langs: [zh, en]
    domain: out
    url:
      zh: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/zho-eng/newstest2018.zho
      en: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/zho-eng/newstest2018.eng
    sha256:
      zh: e0eec6040f78169cc9ec9d4a2fa88fbb295be987a0bcb2370bf3f3068c80d5fd
      en: 70fbc6b34f64aff7ece36343d05596d52733ac64339d4b04a6ce24382520b275
  newstest2019_zh2en:
    langs: [zh, en]
    domain: out
    url:
      zh: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/zho-eng/newstest2019.zho
      en: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/zho-eng/newstest2019.eng
    sha256:
      zh: 394db8239f1bd88d979293c8ce36573a2aaf6b21d5aa25771020f2c865590ffe
      en: 8c8ffef4353bf24a685208e8f3d2aa1597ea3b66e6e614d84c850a87303d3900
  newstest2019_en2zh:
    langs: [zh, en]
    domain: out
    url:
      zh: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-zho/newstest2019.zho
      en: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-zho/newstest2019.eng
    sha256:
      zh: 2d959e3c6ab3cfab2b8974ad739da45366fae157f24299d3b901c6869960c65b
      en: 3a62f94f5c42a395d4452ec890ca45afc75866b5b4b1d493429433cfe8469fe9
  newstest2020_zh2en:
    langs: [zh, en]
    domain: out
    url:
      zh: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/zho-eng/newstest2020.zho
      en: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/zho-eng/newstest2020.eng
    sha256:
      zh: 1685b0bf076ca8f012b0729ac9b74ec626d6e4941dbc598da9ea1797d5e56ec8
      en: 622f9c4777743ac05bb8da8123134ec07d590486307e8b4affa22525cbb0ba17
  newstest2020_en2zh:
    langs: [zh, en]
    domain: out
    url:
      zh: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-zho/newstest2020.zho
      en: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-zho/newstest2020.eng
    sha256:
      zh: 251d68b38abaa608e3fc6b933c93b1969bb19db22f7a16be25718be72c80d4ff
      en: 1a21e5c163df57b7755e28d32211c1f74b7e4eeb1768340dc49a206574a6481f
  newstest2021_zh2en:
    langs: [zh, en]
    domain: out
    url:
      zh: https://raw.githubusercontent.com/wmt-conference/wmt21-news-systems/f41750dadbf2ba6ab01ca5380347d253298a3427/txt/sources/newstest2021.zh-en.src.zh
      en: https://raw.githubusercontent.com/wmt-conference/wmt21-news-systems/f41750dadbf2ba6ab01ca5380347d253298a3427/txt/references/newstest2021.zh-en.ref.A.en
    sha256:
      zh: 9b0f5618d7c88904cd15b751dbb57cbbde8eefb54555456b6b5205a4b2ccfe20
      en: 4eee78956e540546f45af6fdf47e1c74f44f88e1b87a785fb2033f253bdafdb0
  newstest2021_en2zh:
    langs: [zh, en]
    domain: out
    url:
      zh: https://raw.githubusercontent.com/wmt-conference/wmt21-news-systems/f41750dadbf2ba6ab01ca5380347d253298a3427/txt/references/newstest2021.en-zh.ref.A.zh
      en: https://raw.githubusercontent.com/wmt-conference/wmt21-news-systems/f41750dadbf2ba6ab01ca5380347d253298a3427/txt/sources/newstest2021.en-zh.src.en
    sha256:
      zh: 5dae3084b580517497e80b80b84fa2b59333e3fef82fd931ccdfa68087e30838
      en: 18eb713c29a313c4cd791dede5c7c3395b90ababc2773cf15062e4094c8dd8fd
  generaltest2022_zh2en:
    langs: [zh, en]
    domain: out
    url:
      zh: https://raw.githubusercontent.com/wmt-conference/wmt22-news-systems/20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/sources/generaltest2022.zh-en.src.zh
      en: https://raw.githubusercontent.com/wmt-conference/wmt22-news-systems/20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/references/generaltest2022.zh-en.ref.A.en
    sha256:
      zh: cd97ff7b65974ef6637f07d3de0b5d8ec8c2978ae7073ae6e92f66c6aa223c09
      en: ae4830781cf59d46cc7fd1c39620742b0711d8d8535558bd751019ad85c0e3d7
  generaltest2022_en2zh:
    langs: [zh, en]
    domain: out
    url:
      zh: https://raw.githubusercontent.com/wmt-conference/wmt22-news-systems/20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/references/generaltest2022.en-zh.ref.A.zh
      en: https://raw.githubusercontent.com/wmt-conference/wmt22-news-systems/20240a2e96a50e823ea8cdf37fd8af52547146e3/txt/sources/generaltest2022.en-zh.src.en
    sha256:
      zh: 34c6ad879b2f0c42d696baea3348a1e83f00229f4591f9832dc8629fe87835f9
      en: daaa48521733fcc78ad7ad07edc4ac9c33eb8682fe55bd98096f01175834b872
  tatoeba_zh_en:
    langs: [zh, en]
    domain: out
    url:
      zh: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-zho/tatoeba-test-v2021-08-07.zho
      en: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/eng-zho/tatoeba-test-v2021-08-07.eng
    sha256:
      zh: af2b796d041e916ced5191392bf20ecbeac71e918613079680da1f7646561fd4
      en: 75bb1a99ffa2410ae901f0c2aad376effc97fa116e5546b51e1a27793a7fc39e

  # The medical text hidden in the pool, and the seed that is to find it
  nejm_dev:
    langs: [zh, en]
    tokenised: true
    url: https://raw.githubusercontent.com/linaaronyin/biomedical-translation-project/94c19ec9a9eabd7c9cc7909ffbaa93ba8162b6b3/dataset/nejm-raw/nejm.dev.{lang}
    sha256:
      zh: 7690eb0f95917818386b99d5a6db19a8a1278a5be279b2fe4f9c4f3c86b4cd72
      en: b9d7e666368dedde3854e5b978d54acf60a160f8f5ff94855585f9a50ab74188
  nejm_test:
    langs: [zh, en]
    tokenised: true
    url: https://raw.githubusercontent.com/linaaronyin/biomedical-translation-project/94c19ec9a9eabd7c9cc7909ffbaa93ba8162b6b3/dataset/nejm-raw/nejm.test.{lang}
    sha256:
      zh: 64564f7f7b3b443ca8f52c6655c47731b0697ca9d97d1ec7e17051d2c918174f
      en: 75418624af1d7950c2a03255314ac4387bb4e1440d7f603bd11158505bf157d2
  seed_zh_en:
    langs: [zh, en]
    url: https://raw.githubusercontent.com/tico-19/tico-19.github.io/d97615f9cffa28ec7de571e00fbd513e5a1c7fc7/data/TM/all.en-zh.tmx.zip
    sha256: 094d85c551124723d3ada75db50272c7301bd045df4805eb38e2060b51bfe80d

  # Tencent's own copies of the WMT biomedical test sets
  biomedical18_de2en:
    langs: [de, en]
    role: dev
    direction: de-en
    url: https://raw.githubusercontent.com/hsing-wang/WMT2020_BioMedical/e120683eecbb52db746e22f5ce39c4f34ff2ccb4/Bio-18-19-testset/wmt18.medline.de-en.{lang}
    sha256:
      de: 5fd883fa5afa6ce9d7e79dd8bf6dd21f72bdba0271176d926052af36f933ce7c
      en: e43ea760fc7dfb8d9fc9c7086c2fecf59425d5e919014339c245da5c2bb2ef96
  biomedical18_en2de:
    langs: [en, de]
    role: dev
    direction: en-de
    url: https://raw.githubusercontent.com/hsing-wang/WMT2020_BioMedical/e120683eecbb52db746e22f5ce39c4f34ff2ccb4/Bio-18-19-testset/wmt18.medline.en-de.{lang}
    sha256:
      en: 28ac4d096120189ed431b3f819052b8710583d826dee8d8c39808afbe6b13b27
      de: b619eb467f88b9a04533c4065e504dde2f33dc01e6efb2974b5f6f9d7b37bf6e
  biomedical18_zh2en:
    langs: [zh, en]
    role: dev
    direction: zh-en
    url: https://raw.githubusercontent.com/hsing-wang/WMT2020_BioMedical/e120683eecbb52db746e22f5ce39c4f34ff2ccb4/Bio-18-19-testset/wmt18.medline.zh-en.{lang}
    sha256:
      zh: cefb744477caca7a9a0c74b7040ac33c0a6f5647fb5fb1d156e209a0b13fb37d
      en: fde3c94f5d370b2db5b528a6c2fdc5789af16e604520243ec8cefd7a7ac1944b
  biomedical18_en2zh:
    langs: [en, zh]
    role: dev
    direction: en-zh
    url: https://raw.githubusercontent.com/hsing-wang/WMT2020_BioMedical/e120683eecbb52db746e22f5ce39c4f34ff2ccb4/Bio-18-19-testset/wmt18.medline.en-zh.{lang}
    sha256:
      en: 97b5a9c6272e17ed17f528830134c8f46bb63622d22959c9cd180bf8c7b4dc69
      zh: cc17370756de5dedb3a1d0acae9d7a0f74cd684531e7838bb9c8d65fb626cf55
  biomedical19_de2en:
    langs: [de, en]
    role: test
    direction: de-en
    url: https://raw.githubusercontent.com/hsing-wang/WMT2020_BioMedical/e120683eecbb52db746e22f5ce39c4f34ff2ccb4/Bio-18-19-testset/wmt19.medline.de-en.{lang}
    sha256:
      de: 499531ce4af15e2b0b329eac0880115dd5fe5aa2fb1337364fb675805d39f243
      en: 3a925a2984a479c6ed5623603df70c5757f37e11f47e7e81571a0a81a04c7893
  biomedical19_en2de:
    langs: [en, de]
    role: test
    direction: en-de
    url: https://raw.githubusercontent.com/hsing-wang/WMT2020_BioMedical/e120683eecbb52db746e22f5ce39c4f34ff2ccb4/Bio-18-19-testset/wmt19.medline.en-de.{lang}
    sha256:
      en: 4c3c9fdd169587f943ba2615e4bd1e91d5f28bdb0e394ef6e0d14ac6f95fed72
      de: ec78811a2a8f9ac04208623116e1b062bc688ae2560619cea39e5fd7b2da5723
  biomedical19_zh2en:
    langs: [zh, en]
    role: test
    direction: zh-en
    url: https://raw.githubusercontent.com/hsing-wang/WMT2020_BioMedical/e120683eecbb52db746e22f5ce39c4f34ff2ccb4/Bio-18-19-testset/wmt19.medline.zh-en.{lang}
    sha256:
      zh: 6d5ce063d45aa6acee0c58431febf2e85039bf75b28598c775e80a9188caac94
      en: 6647724755d049ab2757dfaf1274ed733d6a09ddb0a642febd7bcf6ef13b6584
  biomedical19_en2zh:
    langs: [en, zh]
    role: test
    direction: en-zh
    url: https://raw.githubusercontent.com/hsing-wang/WMT2020_BioMedical/e120683eecbb52db746e22f5ce39c4f34ff2ccb4/Bio-18-19-testset/wmt19.medline.en-zh.{lang}
    sha256:
      en: 7a8ee2c58b32300e22365d8236060707003dfdfade591648f7a5f96ca719864c
      zh: f54eb697b18cca5cc0f59a922da6f56656ec89004b8fcc6f1947585036dc5ec4
