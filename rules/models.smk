rule train:
    """Train or fine-tune with fairseq. Checkpoints lie beside the output, undeclared."""
    input:
        upstream("train"),
    output:
        "<results>/store/train/{artefact}/bundle.json",
    log:
        "<results>/logs/train/{artefact}.log",
    # Quick jobs go first, then the training that the most others wait for.
    priority: lambda wildcards: wiring.trainings_waiting(wildcards.artefact) - 100
    conda:
        ENVIRONMENT
    threads: wiring.threads
    resources:
        gpu=wiring.gpus,
    params:
        step=STEP,
    shell:
        "{params.step} {output:q} --log {log:q} --threads {threads} --gpus {resources.gpu}"


rule backtranslate:
    """Translate one shard of monolingual text."""
    input:
        upstream("backtranslate"),
    output:
        "<results>/store/backtranslate/{artefact}/corpus.json",
    log:
        "<results>/logs/backtranslate/{artefact}.log",
    conda:
        ENVIRONMENT
    threads: wiring.threads
    resources:
        gpu=min(wiring.gpus, 1),
    params:
        step=STEP,
    shell:
        "{params.step} {output:q} --log {log:q} --threads {threads} --gpus {resources.gpu}"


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
    threads: wiring.threads
    resources:
        gpu=min(wiring.gpus, 1),
    params:
        step=STEP,
    shell:
        "{params.step} {output:q} --log {log:q} --threads {threads} --gpus {resources.gpu}"
