# What to run. docs/config.md lists every key.

data: demo      # demo: built in, synthetic | public: small and real | full: the papers' | none: only your own
budget: null    # demo | laptop | gpu | paper; null is demo for the demo's text, and laptop for real text
mirror: null    # a folder that is searched before any download
# pretrained: {en-fr: google-t5/t5-small}    # the studies' systems of that direction start from it
# studies: []   # default: the papers', or none with `data: none`

# corpora:      # added to those of `data`; `role` is train (the default), dev or test
#   news:  {path: "news.{lang}.gz", langs: [en, fr], domain: out}
#   notes: {path: notes.tmx, langs: [en, fr], domain: in}
#   tune:  {path: {en: tune.eng, fr: tune.fra}, langs: [en, fr], role: dev}
#   exam:  {path: exam.tsv, langs: [en, fr], role: test}

# systems:      # added to, or overriding by name, those of `studies`
#   mine:    {direction: en-fr, train: [news, notes], dev: [tune]}
#   mine_ft: {from: mine, train: [notes]}
#   TE2:     {decode: {beam: 8}}

# tables:
#   mine: {systems: [mine, mine_ft], tests: [exam]}
