rule download:
    """Fetch and check a file. This runs locally, as compute nodes often have no network."""
    input:
        upstream("download"),
    output:
        "<results>/store/download/{artefact}/download.json",
    log:
        "<results>/logs/download/{artefact}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step=step("download"),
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
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step=step("synthesise"),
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
    resources:
        **wiring.resources("import"),
    params:
        step=step("import"),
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
    resources:
        **wiring.resources("section"),
    params:
        step=step("section"),
    shell:
        "{params.step} {output:q} --log {log:q}"
