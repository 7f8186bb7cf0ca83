use rule step as describe_endpoint with:
    """Make a bundle that has a server's address in place of weights.
    Step: steps/models/endpoints.py
    """
    input:
        reads(),
    output:
        "<results>/store/endpoint/{artefact}/bundle.json",
    log:
        "<results>/logs/endpoint/{artefact}.log",
    localrule: True


use rule step as ask_for_test with:
    """Have an endpoint translate a test set. Its answers are kept in <results>/answers.
    Step: steps/models/endpoints.py
    """
    input:
        reads("model", "corpus", "store", "neighbours", "threshold", "glossary", "dev", "rehearsal"),
    output:
        "<results>/store/ask_for_test/{artefact}/translation.json",
    log:
        "<results>/logs/ask_for_test/{artefact}.log",
    localrule: True


use rule step as ask_for_corpus with:
    """Have an endpoint translate one shard of a corpus into pairs.
    Step: steps/models/endpoints.py
    """
    input:
        reads("corpus", "model"),
    output:
        "<results>/store/ask_for_corpus/{artefact}/corpus.json",
    log:
        "<results>/logs/ask_for_corpus/{artefact}.log",
    localrule: True
