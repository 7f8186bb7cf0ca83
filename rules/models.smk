rule train:
    """Train or fine-tune with fairseq. Checkpoints lie beside the output, undeclared."""
    input:
        upstream("train"),
    output:
        "<results>/store/train/{artefact}/bundle.json",
    log:
        "<results>/logs/train/{artefact}.log",
    priority: lambda wildcards: wiring.urgency(wildcards.artefact)
    conda:
        ENVIRONMENT
    threads: wiring.run.threads
    resources:
        **wiring.resources("train"),
    params:
        step=step("train"),
    shell:
        "{params.step} {output:q} --log {log:q} --threads {threads}"


rule import_model:
    """Take in a fairseq checkpoint from elsewhere."""
    input:
        upstream("import_model"),
    output:
        "<results>/store/import_model/{artefact}/bundle.json",
    log:
        "<results>/logs/import_model/{artefact}.log",
    conda:
        ENVIRONMENT
    resources:
        **wiring.resources("import_model"),
    params:
        step=step("import_model"),
    shell:
        "{params.step} {output:q} --log {log:q}"


rule backtranslate:
    """Translate one shard of monolingual text, or of sources to relabel."""
    input:
        upstream("backtranslate"),
    output:
        "<results>/store/backtranslate/{artefact}/corpus.json",
    log:
        "<results>/logs/backtranslate/{artefact}.log",
    conda:
        ENVIRONMENT
    threads: wiring.run.threads
    resources:
        **wiring.resources("backtranslate"),
    params:
        step=step("backtranslate"),
    shell:
        "{params.step} {output:q} --log {log:q} --threads {threads}"


rule decode:
    """Translate a test set."""
    input:
        upstream("decode"),
    output:
        "<results>/store/decode/{artefact}/translation.json",
    log:
        "<results>/logs/decode/{artefact}.log",
    conda:
        ENVIRONMENT
    threads: wiring.run.threads
    resources:
        **wiring.resources("decode"),
    params:
        step=step("decode"),
    shell:
        "{params.step} {output:q} --log {log:q} --threads {threads}"


rule measure:
    """Build a model without training it, and count its parameters."""
    input:
        upstream("measure"),
    output:
        "<results>/store/measure/{artefact}/model.json",
    log:
        "<results>/logs/measure/{artefact}.log",
    conda:
        ENVIRONMENT
    resources:
        **wiring.resources("measure"),
    params:
        step=step("measure"),
    shell:
        "{params.step} {output:q} --log {log:q}"
