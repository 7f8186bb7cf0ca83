# Small real corpora. docs/data.md says which stands in for which, with credits and licences.

groups:
  organisers_en_fr: [medline, edp, scielo]
  medline_en_fr: [medline]
  general_en_fr: [newstest2009_en_fr, newstest2010_en_fr, newstest2011_en_fr, multi30k_en_fr, tatoeba_en_fr]
  retrieval_pool: [newstest2012_en_fr, newstest2013_en_fr, newstest2014_en_fr]
  retrieval_queries: [medline_openings]
  medical_fr: [morfitt]
  medical_en: [cochrane_en]
  medline18: [medline18_en2fr, medline18_fr2en]
  medline19: [medline19_en2fr, medline19_fr2en]
  medline20: [medline20_en2fr, medline20_fr2en]
  parallel_de_fr:
    [newstest2009_de_fr, newstest2010_de_fr, newstest2011_de_fr, newstest2012_de_fr, newstest2013_de_fr,
     multi30k_de_fr, tatoeba_de_fr]
  newstest2021: [newstest2021_de2fr, newstest2021_fr2de]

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
  # Each line is topic;'article', with any quote inside doubled.
  newscrawl_de:
    langs: [de]
    format: plain
    strip: "^[^;]*;'?|'$|'(?=')"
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
