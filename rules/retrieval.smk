rule embed:
    """Make one index shard, with a key for each of its sentences."""
    input:
        upstream("embed"),
    output:
        "<results>/store/embed/{artefact}/keys.json",
    log:
        "<results>/logs/embed/{artefact}.log",
    conda:
        ENVIRONMENT
    threads: wiring.run.threads
    resources:
        **wiring.resources("embed"),
    params:
        step=step("embed"),
    shell:
        "{params.step} {output:q} --log {log:q} --threads {threads}"


rule search:
    """Stream all queries through one index shard."""
    input:
        upstream("search"),
    output:
        "<results>/store/search/{artefact}/search.json",
    log:
        "<results>/logs/search/{artefact}.log",
    conda:
        ENVIRONMENT
    threads: wiring.run.threads
    resources:
        **wiring.resources("search"),
    params:
        step=step("search"),
    shell:
        "{params.step} {output:q} --log {log:q} --threads {threads}"


rule merge_neighbours:
    """Keep each query's best hits over all shards."""
    input:
        upstream("neighbours"),
    output:
        "<results>/store/neighbours/{artefact}/neighbours.json",
    log:
        "<results>/logs/neighbours/{artefact}.log",
    conda:
        ENVIRONMENT
    resources:
        **wiring.resources("neighbours"),
    params:
        step=step("neighbours"),
    shell:
        "{params.step} {output:q} --log {log:q}"


rule prime:
    """Add each training pair again, after its neighbours."""
    input:
        upstream("prime"),
    output:
        "<results>/store/prime/{artefact}/mixture.json",
    log:
        "<results>/logs/prime/{artefact}.log",
    conda:
        ENVIRONMENT
    resources:
        **wiring.resources("prime"),
    params:
        step=step("prime"),
    shell:
        "{params.step} {output:q} --log {log:q}"


rule adapt:
    """Make fine-tuning data from the neighbours of a text to translate."""
    input:
        upstream("adapt"),
    output:
        "<results>/store/adapt/{artefact}/mixture.json",
    log:
        "<results>/logs/adapt/{artefact}.log",
    conda:
        ENVIRONMENT
    resources:
        **wiring.resources("adapt"),
    params:
        step=step("adapt"),
    shell:
        "{params.step} {output:q} --log {log:q}"


rule score_bands:
    """Compare primed and unprimed BLEU by similarity."""
    input:
        upstream("bands"),
    output:
        "<results>/store/bands/{artefact}/table.json",
    log:
        "<results>/logs/bands/{artefact}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step=step("bands"),
    shell:
        "{params.step} {output:q} --log {log:q}"
