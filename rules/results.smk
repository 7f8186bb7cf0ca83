rule adopt:
    """Take in someone else's translations of a test set."""
    input:
        upstream("adopt"),
    output:
        "<results>/store/adopt/{artefact}/translation.json",
    log:
        "<results>/logs/adopt/{artefact}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step=step("adopt"),
    shell:
        "{params.step} {output:q} --log {log:q}"


rule score:
    """Score a translation with sacreBLEU."""
    input:
        upstream("score"),
    output:
        "<results>/store/score/{artefact}/score.json",
    log:
        "<results>/logs/score/{artefact}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step=step("score"),
    shell:
        "{params.step} {output:q} --log {log:q}"


rule table:
    """Collect scores into a table."""
    input:
        upstream("table"),
    output:
        "<results>/store/table/{artefact}/table.json",
    log:
        "<results>/logs/table/{artefact}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step=step("table"),
    shell:
        "{params.step} {output:q} --log {log:q}"


rule write_report:
    """Put the built tables, and all that is behind them, on one web page."""
    input:
        upstream("report"),
    output:
        "<results>/store/report/{artefact}/report.json",
    log:
        "<results>/logs/report/{artefact}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step=step("report"),
    shell:
        "{params.step} {output:q} --log {log:q}"


rule list_scores:
    """List every score of every table."""
    input:
        upstream("list_scores"),
    output:
        "<results>/store/list_scores/{artefact}/table.json",
    log:
        "<results>/logs/list_scores/{artefact}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step=step("list_scores"),
    shell:
        "{params.step} {output:q} --log {log:q}"


rule list_cleaning:
    """Count what cleaning removed, by corpus and reason."""
    input:
        upstream("list_cleaning"),
    output:
        "<results>/store/list_cleaning/{artefact}/table.json",
    log:
        "<results>/logs/list_cleaning/{artefact}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step=step("list_cleaning"),
    shell:
        "{params.step} {output:q} --log {log:q}"


rule link:
    """Point a readable target at the stored file that the current config makes."""
    input:
        stored=ancient(lambda wildcards: wiring.stored(wildcards.target)),
        stamp=lambda wildcards: wiring.stamp(wildcards.target),
        companions=lambda wildcards: wiring.companions(wildcards.target),
    output:
        "<results>/{target}",
    log:
        "<results>/logs/link/{target}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        destination=lambda wildcards: wiring.link_text(wildcards.target),
    shell:
        "ln -sfn {params.destination:q} {output:q} 2>{log:q}"
