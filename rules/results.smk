use rule step as adopt with:
    """Take in someone else's translations of a test set.
    Step: steps/results/scoring.py
    """
    input:
        reads("outputs", "corpus"),
    output:
        "<results>/store/adopt/{artefact}/translation.json",
    log:
        "<results>/logs/adopt/{artefact}.log",
    localrule: True


use rule step as score with:
    """Score a translation with sacreBLEU, and count the test lines seen in training.
    Step: steps/results/scoring.py
    """
    input:
        reads(
            "translation",
            "corpus",
            "references",
            "mixtures",
            "unprimed_mixtures",
            "unprotected_text",
        ),
    output:
        "<results>/store/score/{artefact}/score.json",
    log:
        "<results>/logs/score/{artefact}.log",
    localrule: True


use rule step as count_terms with:
    """Count how many of a glossary's terms a translation uses.
    Step: steps/results/line_scores.py
    """
    input:
        reads("translation", "corpus", "glossary"),
    output:
        "<results>/store/terms/{artefact}/score.json",
    log:
        "<results>/logs/terms/{artefact}.log",
    localrule: True


use rule step as apply_own_metric with:
    """Score each line with a user's own function.
    Step: steps/results/line_scores.py
    """
    input:
        reads("translation", "corpus", "references"),
    output:
        "<results>/store/own_metric/{artefact}/score.json",
    log:
        "<results>/logs/own_metric/{artefact}.log",
    localrule: True


use rule step as fetch_comet with:
    """Take COMET's model and its encoder's tokeniser from the mirror or the Hugging Face Hub.
    Step: steps/models/fetching.py
    """
    input:
        reads("hparams", "encoder_files"),
    output:
        "<results>/store/fetch_comet/{artefact}/model.json",
    log:
        "<results>/logs/fetch_comet/{artefact}.log",
    localrule: True


use rule gpu_step as score_with_comet with:
    """Score each line with COMET, in its own environment.
    Step: steps/results/line_scores.py
    """
    input:
        reads("translation", "corpus", "references", "checkpoint", "model"),
    output:
        "<results>/store/comet/{artefact}/score.json",
    log:
        "<results>/logs/comet/{artefact}.log",


use rule step as table with:
    """Lay scores and counts out with pandas, and test each row against its baseline.
    Step: steps/results/tables.py
    """
    input:
        reads("scores", "facts"),
    output:
        "<results>/store/table/{artefact}/table.json",
    log:
        "<results>/logs/table/{artefact}.log",
    localrule: True


use rule step as running_cost with:
    """Note the size of a system's weights, and how fast it translated a test set.
    Step: steps/results/tables.py
    """
    input:
        reads("translation", "corpus", "models"),
    output:
        "<results>/store/running_cost/{artefact}/cost.json",
    log:
        "<results>/logs/running_cost/{artefact}.log",
    localrule: True


use rule step as list_scores with:
    """List every score of every table, with pandas.
    Step: steps/results/tables.py
    """
    input:
        reads("scores"),
    output:
        "<results>/store/list_scores/{artefact}/table.json",
    log:
        "<results>/logs/list_scores/{artefact}.log",
    localrule: True


use rule step as list_cleaning with:
    """Count what cleaning removed, by corpus and reason, with pandas.
    Step: steps/results/tables.py
    """
    input:
        reads("corpora"),
    output:
        "<results>/store/list_cleaning/{artefact}/table.json",
    log:
        "<results>/logs/list_cleaning/{artefact}.log",
    localrule: True


use rule step as write_report with:
    """Put the built tables, and all behind them, on one page with Jinja and Graphviz.
    Step: steps/results/report.py
    """
    input:
        reads("tables", "scores", "models", "audit", "general", "jobs"),
    output:
        "<results>/store/report/{artefact}/report.json",
    log:
        "<results>/logs/report/{artefact}.log",
    localrule: True


rule link:
    """Point a readable target at the stored file that the current config makes."""
    input:
        unpack(link_inputs),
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
