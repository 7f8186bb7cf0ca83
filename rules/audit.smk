use rule cluster_step as survey with:
    """Count a corpus's words and lengths, and find lines that look misaligned.
    Step: steps/results/audit.py
    """
    input:
        reads("corpus"),
    output:
        "<results>/store/survey/{artefact}/survey.json",
    log:
        "<results>/logs/survey/{artefact}.log",
    threads: wiring.run.threads


use rule cluster_step as survey_similarity with:
    """Count a corpus's pairs by their similarity, and find ranges of wrong ones.
    Step: steps/results/audit.py
    """
    input:
        reads("corpus", "similarities"),
    output:
        "<results>/store/survey_similarity/{artefact}/survey.json",
    log:
        "<results>/logs/survey_similarity/{artefact}.log",


use rule cluster_step as find_overlap with:
    """Find the lines and documents that a corpus shares with dev and test sets.
    Step: steps/results/audit.py
    """
    input:
        reads("corpus", "sets", "id_lists"),
    output:
        "<results>/store/overlap/{artefact}/overlap.json",
    log:
        "<results>/logs/overlap/{artefact}.log",
    threads: wiring.run.threads


use rule cluster_step as measure_repetition with:
    """Count the dev and test lines that have a fuzzy match in a corpus, with RapidFuzz.
    Step: steps/results/audit.py
    """
    input:
        reads("corpus", "sets"),
    output:
        "<results>/store/repetition/{artefact}/repetition.json",
    log:
        "<results>/logs/repetition/{artefact}.log",


use rule step as audit with:
    """Write the findings on all corpora as TSVs, and as a web page with Jinja.
    Step: steps/results/audit.py
    """
    input:
        reads("findings"),
    output:
        "<results>/store/audit/{artefact}/audit.json",
    log:
        "<results>/logs/audit/{artefact}.log",
    localrule: True
