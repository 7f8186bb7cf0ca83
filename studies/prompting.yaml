# What a language model gains from its prompt, each row beside a random control.
# docs/language-models.md shows how to run it, for any `direction`.
#
# Define these as corpora or groups:
#   memory, test
#   dev             if you want the rows that are trained
# For another model, set `systems.lm.pretrained`. For the rows on terms, set
# `systems.lm_terms.decode.glossary`.

on_request: true
protect: [dev, test]

groups:
  dev: []

corpus_defaults:
  dev: {role: dev}
  test: {role: test}

decode: {beam: 1}

systems:
  lm: {pretrained: HuggingFaceTB/SmolLM2-360M-Instruct}

  lm_near: {like: lm, priming: {m: 3, retriever: fuzzy, store: [memory]}}
  lm_random: {like: lm_near, priming: {retriever: random}}
  copy: {matches_of: lm_near}

  lm_terms: {like: lm, decode: {terms: matching}}
  lm_random_terms: {like: lm_terms, decode: {terms: random}}

  lm_lora: {from: lm, train: [memory], dev: [dev], priming: {m: 3, retriever: fuzzy}, decode: {min_sim: 0}, needs: [dev]}

  t5: {pretrained: google-t5/t5-small, needs: [dev]}
  t5_tuned: {from: t5, train: [memory], dev: [dev]}

tables:
  prompting:
    systems: [lm, lm_random, lm_near, copy, lm_random_terms, lm_terms]
    controls:
      lm_near: [lm_random, copy]
      lm_terms: [lm_random_terms]
    tests: [test]
    with_gains: true
  prompting_tuned:
    systems: [lm_near, lm_lora, t5_tuned]
    tests: [test]
    with_gains: true
