rule pool:
    """Put the corpora to be ranked end to end, each line once."""
    input:
        upstream("pool"),
    output:
        "<results>/store/pool/{artefact}/corpus.json",
    log:
        "<results>/logs/pool/{artefact}.log",
    conda:
        ENVIRONMENT
    resources:
        **wiring.resources("pool"),
    params:
        step=step("pool"),
    shell:
        "{params.step} {output:q} --log {log:q}"


rule learn_language_models:
    """Count the n-grams of an in-domain seed, and of samples of the pool."""
    input:
        upstream("language_models"),
    output:
        "<results>/store/language_models/{artefact}/language_models.json",
    log:
        "<results>/logs/language_models/{artefact}.log",
    conda:
        ENVIRONMENT
    resources:
        **wiring.resources("language_models"),
    params:
        step=step("language_models"),
    shell:
        "{params.step} {output:q} --log {log:q}"


rule rate_domain:
    """Score one shard of a pool by cross-entropy difference."""
    input:
        upstream("rate_domain"),
    output:
        "<results>/store/rate_domain/{artefact}/ratings.json",
    log:
        "<results>/logs/rate_domain/{artefact}.log",
    conda:
        ENVIRONMENT
    resources:
        **wiring.resources("rate_domain"),
    params:
        step=step("rate_domain"),
    shell:
        "{params.step} {output:q} --log {log:q}"


rule rate_pairs:
    """Score one shard of a pool by a translation model's log-probability."""
    input:
        upstream("rate_pairs"),
    output:
        "<results>/store/rate_pairs/{artefact}/ratings.json",
    log:
        "<results>/logs/rate_pairs/{artefact}.log",
    conda:
        ENVIRONMENT
    threads: wiring.run.threads
    resources:
        **wiring.resources("rate_pairs"),
    params:
        step=step("rate_pairs"),
    shell:
        "{params.step} {output:q} --log {log:q} --threads {threads}"


rule rank:
    """Keep a range of a pool, in the order of its scores."""
    input:
        upstream("rank"),
    output:
        "<results>/store/rank/{artefact}/corpus.json",
    log:
        "<results>/logs/rank/{artefact}.log",
    conda:
        ENVIRONMENT
    resources:
        **wiring.resources("rank"),
    params:
        step=step("rank"),
    shell:
        "{params.step} {output:q} --log {log:q}"
