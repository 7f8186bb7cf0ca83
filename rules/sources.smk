rule download:
    """Fetch a file from the mirror or its address, and check its checksum."""
    input:
        upstream("download"),
    output:
        "<results>/store/download/{artefact}/download.json",
    log:
        "<results>/logs/download/{artefact}.log",
    conda:
        ENVIRONMENT
    params:
        step=STEP,
    shell:
        "{params.step} {output:q} --log {log:q}"


rule synthesise:
    """Generate a synthetic corpus as ordinary files."""
    input:
        upstream("synthesise"),
    output:
        "<results>/store/synthesise/{artefact}/synthetic.json",
    log:
        "<results>/logs/synthesise/{artefact}.log",
    conda:
        ENVIRONMENT
    params:
        step=STEP,
    shell:
        "{params.step} {output:q} --log {log:q}"


rule import_corpus:
    """Read any format into aligned text files and a sidecar."""
    input:
        upstream("import"),
    output:
        "<results>/store/import/{artefact}/corpus.json",
    log:
        "<results>/logs/import/{artefact}.log",
    conda:
        ENVIRONMENT
    params:
        step=STEP,
    shell:
        "{params.step} {output:q} --log {log:q}"


rule mark_sections:
    """Map headings to sections."""
    input:
        upstream("section"),
    output:
        "<results>/store/section/{artefact}/corpus.json",
    log:
        "<results>/logs/section/{artefact}.log",
    conda:
        ENVIRONMENT
    params:
        step=STEP,
    shell:
        "{params.step} {output:q} --log {log:q}"
