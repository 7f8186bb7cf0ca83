rule learn_vocabulary:
    """Learn SentencePiece or BPE pieces."""
    input:
        upstream("vocabulary"),
    output:
        "<results>/store/vocabulary/{artefact}/vocabulary.json",
    log:
        "<results>/logs/vocabulary/{artefact}.log",
    conda:
        ENVIRONMENT
    threads: wiring.run.threads
    resources:
        **wiring.resources("vocabulary"),
    params:
        step=step("vocabulary"),
    shell:
        "{params.step} {output:q} --log {log:q} --threads {threads}"


rule import_vocabulary:
    """Take in a dictionary and subword model from elsewhere."""
    input:
        upstream("import_vocabulary"),
    output:
        "<results>/store/import_vocabulary/{artefact}/vocabulary.json",
    log:
        "<results>/logs/import_vocabulary/{artefact}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step=step("import_vocabulary"),
    shell:
        "{params.step} {output:q} --log {log:q}"


rule encode:
    """Turn a corpus into subword ids, once for all systems."""
    input:
        upstream("encode"),
    output:
        "<results>/store/encode/{artefact}/encoded.json",
    log:
        "<results>/logs/encode/{artefact}.log",
    conda:
        ENVIRONMENT
    threads: wiring.run.threads
    resources:
        **wiring.resources("encode"),
    params:
        step=step("encode"),
    shell:
        "{params.step} {output:q} --log {log:q} --threads {threads}"


rule tag:
    """Assemble a system's corpora, each with its tags."""
    input:
        upstream("tag"),
    output:
        "<results>/store/tag/{artefact}/mixture.json",
    log:
        "<results>/logs/tag/{artefact}.log",
    conda:
        ENVIRONMENT
    resources:
        **wiring.resources("tag"),
    params:
        step=step("tag"),
    shell:
        "{params.step} {output:q} --log {log:q}"


rule spell:
    """Write a system's tagged data as text, for people to read."""
    input:
        upstream("spell"),
    output:
        "<results>/store/spell/{artefact}/spelt.json",
    log:
        "<results>/logs/spell/{artefact}.log",
    conda:
        ENVIRONMENT
    resources:
        **wiring.resources("spell"),
    params:
        step=step("spell"),
    shell:
        "{params.step} {output:q} --log {log:q}"
