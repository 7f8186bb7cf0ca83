use rule gpu_step as train with:
    """Train or fine-tune a model of any family. Checkpoints lie beside the output, undeclared.
    Step: steps/models/training.py
    """
    input:
        reads("mixture", "vocabulary", "dev", "parent", "store", "neighbours"),
    output:
        "<results>/store/train/{artefact}/bundle.json",
    log:
        "<results>/logs/train/{artefact}.log",
    priority: urgency
    resources:
        **wiring.resources(wiring.run.gpus, wiring.run.nodes),
    params:
        step=command(wiring.run.gpus, wiring.run.nodes),


use rule cluster_step as import_model with:
    """Make a bundle of a fairseq checkpoint from elsewhere, with room for tags.
    Step: steps/models/importing.py
    """
    input:
        reads("checkpoint", "vocabulary"),
    output:
        "<results>/store/import_model/{artefact}/bundle.json",
    log:
        "<results>/logs/import_model/{artefact}.log",


use rule cluster_step as import_pretrained with:
    """Make a bundle of a Hugging Face model, with room for tags.
    Step: steps/models/pretrained.py
    """
    input:
        reads("files", "vocabulary"),
    output:
        "<results>/store/import_pretrained/{artefact}/bundle.json",
    log:
        "<results>/logs/import_pretrained/{artefact}.log",


use rule cluster_step as shrink with:
    """Cut a model down to a student's vocabulary and decoder layers, for its training to start from.
    Step: steps/models/students.py
    """
    input:
        reads("parent", "vocabulary"),
    output:
        "<results>/store/shrink/{artefact}/bundle.json",
    log:
        "<results>/logs/shrink/{artefact}.log",


use rule cluster_step as measure with:
    """Build a model with fairseq, without weights, and count its parameters.
    Step: steps/models/training.py
    """
    input:
        reads("vocabulary"),
    output:
        "<results>/store/measure/{artefact}/model.json",
    log:
        "<results>/logs/measure/{artefact}.log",


use rule gpu_step as backtranslate with:
    """Translate one shard of monolingual text into pairs, with CTranslate2 or the model's toolkit.
    Step: steps/models/translation.py
    """
    input:
        reads("corpus", "model"),
    output:
        "<results>/store/backtranslate/{artefact}/corpus.json",
    log:
        "<results>/logs/backtranslate/{artefact}.log",
    priority: urgency


use rule gpu_step as decode with:
    """Translate a test set with CTranslate2, or with the toolkit for an ensemble or a hybrid.
    Step: steps/models/translation.py
    """
    input:
        reads("model", "corpus", "store", "neighbours", "threshold", "glossary", "dev", "rehearsal"),
    output:
        "<results>/store/decode/{artefact}/translation.json",
    log:
        "<results>/logs/decode/{artefact}.log",
    priority: urgency
