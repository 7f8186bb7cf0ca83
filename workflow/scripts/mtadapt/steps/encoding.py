"""From cleaned text to a system's tagged, binarised data."""

import logging
from itertools import chain
from random import Random

from mtadapt.corpora.corpus import Corpus
from mtadapt.encoding import unigram
from mtadapt.encoding.binary import encode_corpus
from mtadapt.encoding.mixture import Mixture, distinct_rows, write_mixture
from mtadapt.encoding.subwords import Subwords
from mtadapt.encoding.tags import SEPARATOR_NAMES
from mtadapt.store.files import Json, write_lines
from mtadapt.store.jobs import Job

log = logging.getLogger(__name__)


def learn_vocabulary(job: Job) -> Json:
    corpora = list(map(Corpus, job.inputs("corpora")))
    share = job.settings["sample"] / sum(corpus.lines * len(corpus.langs) for corpus in corpora)
    random = Random(0)
    sides = [
        (lang, (text for text in corpus.side(lang) if random.random() < share))
        for corpus in corpora
        for lang in corpus.langs
    ]
    size = job.settings["size"]
    if job.settings.get("method") == "bpe":
        from mtadapt.encoding import bpe  # noqa: PLC0415

        log.info(f"learning up to {size:,} merges")
        bpe.learn(sides, size, job.threads, job.folder)
    else:
        log.info(f"learning up to {size:,} pieces")
        unigram.learn(chain(*(lines for _, lines in sides)), size, job.threads, job.folder)
    subwords = Subwords(job.folder)
    return {"kind": subwords.method, "pieces": subwords.pieces, "symbols": len(subwords.symbols)}


def encode(job: Job) -> Json:
    subwords = Subwords(job.input("vocabulary"), job.threads)
    return encode_corpus(Corpus(job.input("corpus")), subwords, job.folder)


def tag(job: Job) -> Json:
    parts, langs = job.inputs("parts"), job.settings["langs"]
    examples = distinct_rows(parts, *langs)[:, None]
    return write_mixture(job.folder, examples, parts, job.settings["taggings"], langs)


def spell(job: Job) -> Json:
    """Write a system's data as the pieces and tags that the model sees."""
    subwords = Subwords(job.input("vocabulary"))
    symbols = list(subwords.symbols)
    for slot, name in [*enumerate(job.settings["tags"]), *SEPARATOR_NAMES.items()]:
        symbols[subwords.pieces + slot] = name
    mixture = Mixture(job.input("mixture"), subwords)
    for side, lang in enumerate(job.settings["langs"]):
        sentences = (mixture[row][side][:-1] for row in range(len(mixture)))
        lines = (" ".join(symbols[id_] for id_ in ids) for ids in sentences)
        write_lines(job.folder / f"train.{lang}", lines)
    return {"lines": len(mixture)}
