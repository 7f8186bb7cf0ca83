"""From cleaned text to a system's tagged, binarised data."""

import logging
from random import Random

from mtadapt.corpora.corpus import Corpus
from mtadapt.encoding.binary import encode_corpus
from mtadapt.encoding.mixture import Mixture, assemble, describe_parts
from mtadapt.encoding.subwords import Subwords, learn_subwords
from mtadapt.store.files import Json, write_lines
from mtadapt.store.jobs import Job

log = logging.getLogger(__name__)


def learn_vocabulary(job: Job) -> Json:
    corpora = list(map(Corpus, job.inputs("corpora")))
    share = job.settings["sample"] / sum(corpus.lines * len(corpus.langs) for corpus in corpora)
    random = Random(0)
    sample = (
        text
        for corpus in corpora
        for lang in corpus.langs
        for text in corpus.side(lang)
        if random.random() < share
    )
    log.info(f"learning up to {job.settings['size']:,} pieces")
    learn_subwords(sample, job.settings["size"], job.threads, job.folder)
    subwords = Subwords(job.folder)
    return {"kind": "sentencepiece", "pieces": subwords.pieces, "symbols": len(subwords.symbols)}


def encode(job: Job) -> Json:
    subwords = Subwords(job.input("vocabulary"), job.threads)
    return encode_corpus(Corpus(job.input("corpus")), subwords, job.folder)


def tag(job: Job) -> Json:
    parts, langs = job.inputs("parts"), job.settings["langs"]
    counts = assemble(parts, langs[0], langs[1], job.folder)
    described = describe_parts(parts, job.settings["taggings"], job.folder)
    return {
        "langs": langs,
        "lines": sum(counts),
        "parts": [{**part, "lines": n} for part, n in zip(described, counts, strict=True)],
    }


def spell(job: Job) -> Json:
    """Write a system's data as the pieces and tags that the model sees."""
    subwords = Subwords(job.input("vocabulary"))
    symbols = [*subwords.symbols[: subwords.pieces], *job.settings["tags"]]
    mixture = Mixture(job.input("mixture"), subwords)
    for side, lang in enumerate(job.settings["langs"]):
        sentences = (mixture[row][side][:-1] for row in range(len(mixture)))
        lines = (" ".join(symbols[id_] for id_ in ids) for ids in sentences)
        write_lines(job.folder / f"train.{lang}", lines)
    return {"lines": len(mixture)}
