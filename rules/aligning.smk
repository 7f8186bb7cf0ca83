use rule gpu_step as align with:
    """Pair the sentences of one shard's documents, with sentence-transformers.
    Step: steps/corpora/aligning.py
    """
    input:
        reads("corpus", "files"),
    output:
        "<results>/store/align/{artefact}/corpus.json",
    log:
        "<results>/logs/align/{artefact}.log",


use rule cluster_step as join_aligned with:
    """Join aligned shards into one corpus, and count what was merged or left out.
    Step: steps/corpora/aligning.py
    """
    input:
        reads("corpus", "shards"),
    output:
        "<results>/store/aligned/{artefact}/corpus.json",
    log:
        "<results>/logs/aligned/{artefact}.log",


use rule gpu_step as rate_similarity with:
    """Rate how alike the sides of one shard's pairs are, with sentence-transformers.
    Step: steps/corpora/similarity.py
    """
    input:
        reads("corpus", "files"),
    output:
        "<results>/store/similarity/{artefact}/similarity.json",
    log:
        "<results>/logs/similarity/{artefact}.log",
