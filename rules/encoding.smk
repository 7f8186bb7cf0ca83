use rule cluster_step as learn_vocabulary with:
    """Learn subwords with SentencePiece, or with sacremoses and subword-nmt.
    Step: steps/corpora/encoding.py
    """
    input:
        reads("corpora"),
    output:
        "<results>/store/vocabulary/{artefact}/vocabulary.json",
    log:
        "<results>/logs/vocabulary/{artefact}.log",
    threads: wiring.run.threads


use rule step as import_vocabulary with:
    """Make a vocabulary of a fairseq dictionary and its subword model.
    Step: steps/corpora/encoding.py
    """
    input:
        reads("dictionary", "sentencepiece", "bpe_codes"),
    output:
        "<results>/store/import_vocabulary/{artefact}/vocabulary.json",
    log:
        "<results>/logs/import_vocabulary/{artefact}.log",
    localrule: True


use rule step as import_tokeniser with:
    """Make a vocabulary of a pretrained model's tokeniser, and find its tokens for a direction.
    Step: steps/models/pretrained.py
    """
    input:
        reads("files"),
    output:
        "<results>/store/import_tokeniser/{artefact}/vocabulary.json",
    log:
        "<results>/logs/import_tokeniser/{artefact}.log",
    localrule: True


use rule cluster_step as extend_vocabulary with:
    """Add to a pretrained vocabulary each character of a system's corpora that it lacks.
    Step: steps/corpora/encoding.py
    """
    input:
        reads("vocabulary", "corpora"),
    output:
        "<results>/store/extend_vocabulary/{artefact}/vocabulary.json",
    log:
        "<results>/logs/extend_vocabulary/{artefact}.log",


use rule cluster_step as cut_vocabulary with:
    """Keep of a pretrained vocabulary the characters, and the pieces of a student's corpora.
    Step: steps/models/students.py
    """
    input:
        reads("vocabulary", "tokeniser", "corpora"),
    output:
        "<results>/store/cut_vocabulary/{artefact}/vocabulary.json",
    log:
        "<results>/logs/cut_vocabulary/{artefact}.log",


use rule cluster_step as encode with:
    """Turn a corpus into NumPy arrays of subword ids, once for all systems.
    Step: steps/corpora/encoding.py
    """
    input:
        reads("corpus", "vocabulary"),
    output:
        "<results>/store/encode/{artefact}/encoded.json",
    log:
        "<results>/logs/encode/{artefact}.log",
    threads: wiring.run.threads


use rule cluster_step as tag with:
    """List the pairs that a system trains on, each once, and note each corpus's tags.
    Step: steps/corpora/encoding.py
    """
    input:
        reads("parts"),
    output:
        "<results>/store/tag/{artefact}/mixture.json",
    log:
        "<results>/logs/tag/{artefact}.log",


use rule cluster_step as spell with:
    """Write a system's training data as pieces and tags, for people to read.
    Step: steps/corpora/encoding.py
    """
    input:
        reads("mixture", "vocabulary"),
    output:
        "<results>/store/spell/{artefact}/spelt.json",
    log:
        "<results>/logs/spell/{artefact}.log",
