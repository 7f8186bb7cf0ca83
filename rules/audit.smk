rule survey:
    """Count a corpus's words and lengths, and find lines that look misaligned."""
    input:
        upstream("survey"),
    output:
        "<results>/store/survey/{artefact}/survey.json",
    log:
        "<results>/logs/survey/{artefact}.log",
    conda:
        ENVIRONMENT
    threads: wiring.run.threads
    resources:
        **wiring.resources("survey"),
    params:
        step=step("survey"),
    shell:
        "{params.step} {output:q} --log {log:q} --threads {threads}"


rule find_overlap:
    """Find what a corpus shares with the dev and test sets."""
    input:
        upstream("overlap"),
    output:
        "<results>/store/overlap/{artefact}/overlap.json",
    log:
        "<results>/logs/overlap/{artefact}.log",
    conda:
        ENVIRONMENT
    threads: wiring.run.threads
    resources:
        **wiring.resources("overlap"),
    params:
        step=step("overlap"),
    shell:
        "{params.step} {output:q} --log {log:q} --threads {threads}"


rule audit:
    """Write the findings on all corpora as a web page and as TSVs."""
    input:
        upstream("audit"),
    output:
        "<results>/store/audit/{artefact}/audit.json",
    log:
        "<results>/logs/audit/{artefact}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step=step("audit"),
    shell:
        "{params.step} {output:q} --log {log:q}"
