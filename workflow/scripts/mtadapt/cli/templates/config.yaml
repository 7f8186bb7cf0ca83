# Name your files, then: mtadapt run results/tables/compare.tsv results/report.html

# Best start from a pretrained model. Without this line, small models are trained from nothing.
# pretrained: Helsinki-NLP/opus-mt-{direction}     # or by direction: {en-fr: google-t5/t5-small}

data: none            # only the corpora below
budget: laptop        # demo | laptop | gpu | paper
studies: [compare]    # the baseline and six methods, in one table
direction: de-fr      # source and target

corpora:              # a path is one file (TMX, TSV, …), or one per language with {lang}
  general: {path: "general.{lang}"}       # remove a line if you have no such text
  in_domain: {path: "in_domain.{lang}"}
  monolingual: {path: monolingual.txt, langs: [fr]}     # in-domain, in the target language

  # Whole documents, which training then never sees. Or give each a `path` of its own.
  dev: {select: {from: in_domain, hold_out: 500}}
  test: {select: {from: in_domain, hold_out: 1000}}

