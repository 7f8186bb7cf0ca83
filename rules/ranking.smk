use rule cluster_step as pool with:
    """Put the corpora to be ranked end to end, each line once.
    Step: steps/corpora/ranking.py
    """
    input:
        reads("corpora"),
    output:
        "<results>/store/pool/{artefact}/corpus.json",
    log:
        "<results>/logs/pool/{artefact}.log",


use rule cluster_step as learn_language_models with:
    """Count the n-grams of in-domain seeds, and of samples of the pool, with NumPy.
    Step: steps/corpora/ranking.py
    """
    input:
        reads("corpus", "seeds"),
    output:
        "<results>/store/language_models/{artefact}/language_models.json",
    log:
        "<results>/logs/language_models/{artefact}.log",


use rule cluster_step as rate_domain with:
    """Score one shard of a pool by the cross-entropy difference of its n-gram models.
    Step: steps/corpora/ranking.py
    """
    input:
        reads("corpus", "models"),
    output:
        "<results>/store/rate_domain/{artefact}/ratings.json",
    log:
        "<results>/logs/rate_domain/{artefact}.log",


use rule gpu_step as rate_pairs with:
    """Score one shard of a pool by a translation model's log-probability, with torch.
    Step: steps/corpora/ranking.py
    """
    input:
        reads("corpus", "model"),
    output:
        "<results>/store/rate_pairs/{artefact}/ratings.json",
    log:
        "<results>/logs/rate_pairs/{artefact}.log",


use rule cluster_step as rank with:
    """Sort a pool by the scores of its shards, and keep a range as a corpus.
    Step: steps/corpora/ranking.py
    """
    input:
        reads("corpus", "shards"),
    output:
        "<results>/store/rank/{artefact}/corpus.json",
    log:
        "<results>/logs/rank/{artefact}.log",
