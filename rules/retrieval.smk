use rule gpu_step as embed with:
    """Make one index shard: each sentence's embedding by a model's encoder, with torch.
    Step: steps/retrieval/embedding.py
    """
    input:
        reads("corpus", "model"),
    output:
        "<results>/store/embed/{artefact}/keys.json",
    log:
        "<results>/logs/embed/{artefact}.log",


use rule gpu_step as embed_sentences with:
    """Make one index shard: each sentence's embedding, with sentence-transformers.
    Step: steps/retrieval/embedding.py
    """
    input:
        reads("corpus", "files"),
    output:
        "<results>/store/embed_sentences/{artefact}/keys.json",
    log:
        "<results>/logs/embed_sentences/{artefact}.log",


use rule cluster_step as index_words with:
    """Make one index shard: for each word, the lines that have it.
    Step: steps/retrieval/embedding.py
    """
    input:
        reads("corpus"),
    output:
        "<results>/store/index_words/{artefact}/keys.json",
    log:
        "<results>/logs/index_words/{artefact}.log",


use rule cluster_step as search with:
    """Find each query's nearest lines in one index shard, with FAISS.
    Step: steps/retrieval/searching.py
    """
    input:
        reads("shard", "queries"),
    output:
        "<results>/store/search/{artefact}/search.json",
    log:
        "<results>/logs/search/{artefact}.log",
    threads: wiring.run.threads
    resources:
        **wiring.resources(FAISS_GPUS),
    params:
        step=command(FAISS_GPUS),


use rule cluster_step as match_words with:
    """Find each query's nearest lines in one index shard, by BM25 or with RapidFuzz.
    Step: steps/retrieval/searching.py
    """
    input:
        reads("shard", "queries"),
    output:
        "<results>/store/match_words/{artefact}/search.json",
    log:
        "<results>/logs/match_words/{artefact}.log",


use rule cluster_step as merge_neighbours with:
    """Keep each query's best hits over all index shards.
    Step: steps/retrieval/searching.py
    """
    input:
        reads("searches"),
    output:
        "<results>/store/neighbours/{artefact}/neighbours.json",
    log:
        "<results>/logs/neighbours/{artefact}.log",


use rule cluster_step as prime with:
    """Add each training pair again, after its neighbours. `store` is their datastore.
    Step: steps/retrieval/priming.py
    """
    input:
        reads("mixture", "store", "neighbours"),
    output:
        "<results>/store/prime/{artefact}/mixture.json",
    log:
        "<results>/logs/prime/{artefact}.log",


use rule cluster_step as adapt with:
    """Make fine-tuning data of the neighbours of a text to translate.
    Step: steps/retrieval/priming.py
    """
    input:
        reads("store", "neighbours"),
    output:
        "<results>/store/adapt/{artefact}/mixture.json",
    log:
        "<results>/logs/adapt/{artefact}.log",


use rule step as choose_threshold with:
    """Choose on the dev sets from which similarity to prime, if at all, with sacreBLEU.
    Step: steps/retrieval/threshold.py
    """
    input:
        reads("primed", "unprimed", "neighbours", "dev"),
    output:
        "<results>/store/threshold/{artefact}/threshold.json",
    log:
        "<results>/logs/threshold/{artefact}.log",
    localrule: True


use rule step as score_bands with:
    """Compare primed and unprimed translations by similarity, with sacreBLEU.
    Step: steps/retrieval/bands.py
    """
    input:
        reads("primed", "unprimed", "baseline", "neighbours", "corpus"),
    output:
        "<results>/store/bands/{artefact}/table.json",
    log:
        "<results>/logs/bands/{artefact}.log",
    localrule: True


use rule cluster_step as copy_matches with:
    """Answer each test line with the translation of its nearest neighbour, as a control.
    Step: steps/retrieval/priming.py
    """
    input:
        reads("datastore", "neighbours"),
    output:
        "<results>/store/copy_matches/{artefact}/translation.json",
    log:
        "<results>/logs/copy_matches/{artefact}.log",
