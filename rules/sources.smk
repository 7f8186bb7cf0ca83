use rule step as download with:
    """Fetch a file with requests, or from the mirror, and check it. Compute nodes may be offline.
    Step: steps/corpora/download.py
    """
    input:
        reads(),
    output:
        "<results>/store/download/{artefact}/download.json",
    log:
        "<results>/logs/download/{artefact}.log",
    localrule: True


use rule step as fetch_model with:
    """Take a pretrained model's files from a folder, the mirror or the Hugging Face Hub.
    Step: steps/models/fetching.py
    """
    input:
        reads("files"),
    output:
        "<results>/store/fetch_model/{artefact}/model.json",
    log:
        "<results>/logs/fetch_model/{artefact}.log",
    localrule: True


use rule step as synthesise with:
    """Write a synthetic corpus from the demo's grammar, as ordinary files.
    Step: steps/corpora/synthetic.py
    """
    input:
        reads(),
    output:
        "<results>/store/synthesise/{artefact}/synthetic.json",
    log:
        "<results>/logs/synthesise/{artefact}.log",
    localrule: True


use rule cluster_step as import_corpus with:
    """Read files of any format into a corpus: a text file for each language, and a sidecar.
    Step: steps/corpora/importing.py
    """
    input:
        reads("text", "ids", "alignment"),
    output:
        "<results>/store/import/{artefact}/corpus.json",
    log:
        "<results>/logs/import/{artefact}.log",


use rule cluster_step as mark_sections with:
    """Give each line of a corpus the section of the heading above it.
    Step: steps/corpora/importing.py
    """
    input:
        reads("corpus"),
    output:
        "<results>/store/section/{artefact}/corpus.json",
    log:
        "<results>/logs/section/{artefact}.log",


checkpoint await_files:
    """Wait for the files that another workflow's rules make, as their content is in our keys."""
    input:
        lambda _: wiring.awaited,
    output:
        "<results>/store/awaited/{batch}",
    log:
        "<results>/logs/awaited/{batch}.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        "touch {output:q} 2>{log:q}"
