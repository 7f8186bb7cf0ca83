use rule cluster_step as select with:
    """Take a share or a sample of a corpus.
    Step: steps/corpora/selection.py
    """
    input:
        reads("corpus"),
    output:
        "<results>/store/select/{artefact}/corpus.json",
    log:
        "<results>/logs/select/{artefact}.log",


use rule cluster_step as hold_out with:
    """Split a dev or test set off from a corpus, and record its lines in splits/.
    Step: steps/corpora/holding_out.py
    """
    input:
        reads("corpus", "apart_from"),
    output:
        "<results>/store/hold_out/{artefact}/corpus.json",
    log:
        "<results>/logs/hold_out/{artefact}.log",


use rule cluster_step as transform with:
    """Pass each line of a corpus through a user's own function.
    Step: steps/corpora/transforming.py
    """
    input:
        reads("corpus"),
    output:
        "<results>/store/transform/{artefact}/corpus.json",
    log:
        "<results>/logs/transform/{artefact}.log",


use rule cluster_step as learn_language_id with:
    """Train a language identifier with fastText, for use offline.
    Step: steps/corpora/cleaning.py
    """
    input:
        reads("corpora"),
    output:
        "<results>/store/language_id/{artefact}/language_id.json",
    log:
        "<results>/logs/language_id/{artefact}.log",


use rule cluster_step as clean with:
    """Filter a corpus by length, duplicates and fastText's language, and drop dev and test text.
    Step: steps/corpora/cleaning.py
    """
    input:
        reads("corpus", "protected", "protected_ids", "language_id", "similarities"),
    output:
        "<results>/store/clean/{artefact}/corpus.json",
    log:
        "<results>/logs/clean/{artefact}.log",
    threads: wiring.run.threads


use rule cluster_step as retrieve with:
    """Find the lines of a general pool that in-domain queries hit, by BM25.
    Step: steps/corpora/selection.py
    """
    input:
        reads("pool", "queries"),
    output:
        "<results>/store/retrieve/{artefact}/corpus.json",
    log:
        "<results>/logs/retrieve/{artefact}.log",


use rule cluster_step as gather with:
    """Collect the distinct monolingual sentences that no parallel corpus has, to translate.
    Step: steps/corpora/selection.py
    """
    input:
        reads("corpora", "parallel"),
    output:
        "<results>/store/gather/{artefact}/corpus.json",
    log:
        "<results>/logs/gather/{artefact}.log",


use rule cluster_step as merge with:
    """Join translated shards into one corpus.
    Step: steps/corpora/selection.py
    """
    input:
        reads("shards"),
    output:
        "<results>/store/merge/{artefact}/corpus.json",
    log:
        "<results>/logs/merge/{artefact}.log",
