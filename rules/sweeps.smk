use rule step as choose_winner with:
    """Choose a sweep's best system on the dev set.
    Step: steps/results/winners.py
    """
    input:
        reads("translations", "line_scores", "corpora"),
    output:
        "<results>/store/winner/{artefact}/winner.json",
    log:
        "<results>/logs/winner/{artefact}.log",
    localrule: True


use rule step as take_model with:
    """Copy the winner's model, for what is built on it.
    Step: steps/results/winners.py
    """
    input:
        reads("choice", "candidates"),
    output:
        "<results>/store/winning_model/{artefact}/bundle.json",
    log:
        "<results>/logs/winning_model/{artefact}.log",
    localrule: True


use rule step as take_translation with:
    """Copy the winner's translation of a test set.
    Step: steps/results/winners.py
    """
    input:
        reads("choice", "candidates"),
    output:
        "<results>/store/winning_translation/{artefact}/translation.json",
    log:
        "<results>/logs/winning_translation/{artefact}.log",
    localrule: True
