rule select:
    """Take a share of a corpus, or the first sentence of each document."""
    input:
        upstream("select"),
    output:
        "<results>/store/select/{artefact}/corpus.json",
    log:
        "<results>/logs/select/{artefact}.log",
    conda:
        ENVIRONMENT
    resources:
        **wiring.resources("select"),
    params:
        step=step("select"),
    shell:
        "{params.step} {output:q} --log {log:q}"


rule learn_language_id:
    """Train a fastText language identifier, for use offline."""
    input:
        upstream("language_id"),
    output:
        "<results>/store/language_id/{artefact}/language_id.json",
    log:
        "<results>/logs/language_id/{artefact}.log",
    conda:
        ENVIRONMENT
    resources:
        **wiring.resources("language_id"),
    params:
        step=step("language_id"),
    shell:
        "{params.step} {output:q} --log {log:q}"


rule clean:
    """Filter training text, and remove what the dev and test sets hold."""
    input:
        upstream("clean"),
    output:
        "<results>/store/clean/{artefact}/corpus.json",
    log:
        "<results>/logs/clean/{artefact}.log",
    conda:
        ENVIRONMENT
    threads: wiring.run.threads
    resources:
        **wiring.resources("clean"),
    params:
        step=step("clean"),
    shell:
        "{params.step} {output:q} --log {log:q} --threads {threads}"


rule retrieve:
    """Find in-domain sentences in general text with BM25."""
    input:
        upstream("retrieve"),
    output:
        "<results>/store/retrieve/{artefact}/corpus.json",
    log:
        "<results>/logs/retrieve/{artefact}.log",
    conda:
        ENVIRONMENT
    resources:
        **wiring.resources("retrieve"),
    params:
        step=step("retrieve"),
    shell:
        "{params.step} {output:q} --log {log:q}"


rule gather:
    """Collect the distinct monolingual sentences to back-translate."""
    input:
        upstream("gather"),
    output:
        "<results>/store/gather/{artefact}/corpus.json",
    log:
        "<results>/logs/gather/{artefact}.log",
    conda:
        ENVIRONMENT
    resources:
        **wiring.resources("gather"),
    params:
        step=step("gather"),
    shell:
        "{params.step} {output:q} --log {log:q}"


rule merge:
    """Join the back-translated shards."""
    input:
        upstream("merge"),
    output:
        "<results>/store/merge/{artefact}/corpus.json",
    log:
        "<results>/logs/merge/{artefact}.log",
    conda:
        ENVIRONMENT
    resources:
        **wiring.resources("merge"),
    params:
        step=step("merge"),
    shell:
        "{params.step} {output:q} --log {log:q}"
