"""From cleaned text to a system's tagged, binarised data."""

import logging
from itertools import chain
from pathlib import Path
from random import Random

from mtadapt.corpora.corpus import Corpus
from mtadapt.encoding import unigram
from mtadapt.encoding.binary import encode_corpus
from mtadapt.encoding.importing import import_subwords
from mtadapt.encoding.mixture import Mixture, distinct_rows, weighted, write_mixture
from mtadapt.encoding.subwords import Subwords
from mtadapt.encoding.tags import SEPARATOR_NAMES
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.store.files import Json, write_lines
from mtadapt.store.jobs import Job

log = logging.getLogger(__name__)


def learn_vocabulary(job: Job) -> Json:
    corpora = list(map(Corpus, job.inputs("corpora")))
    if not (langs := job.settings.get("separate")):
        return _learn(job, [(c, lang) for c in corpora for lang in c.langs], job.folder)
    return {
        "languages": {
            lang: _learn(job, [(c, lang) for c in corpora if lang in c.langs], job.folder / lang)
            for lang in langs
        }
    }


def _learn(job: Job, texts: list[tuple[Corpus, str]], folder: Path) -> Json:
    share = job.settings["sample"] / sum(corpus.lines for corpus, _ in texts)
    random = Random(0)
    sides = [
        (lang, (text for text in corpus.side(lang) if random.random() < share))
        for corpus, lang in texts
    ]
    size = job.settings["size"]
    if job.settings.get("method") == "bpe":
        from mtadapt.encoding import bpe  # noqa: PLC0415

        log.info(f"learning up to {size:,} merges")
        bpe.learn(sides, size, job.threads, folder)
    else:
        log.info(f"learning up to {size:,} pieces")
        unigram.learn(chain(*(lines for _, lines in sides)), size, job.threads, folder)
    subwords = Subwords(folder)
    return {"kind": subwords.method, "pieces": subwords.pieces, "symbols": len(subwords.symbols)}


def import_vocabulary(job: Job) -> Json:
    codes = job.inputs("bpe_codes")
    places, models = job.settings.get("separate", [""]), codes or job.inputs("sentencepiece")
    described = {}
    for place, path, model in zip(places, job.inputs("dictionary"), models, strict=True):
        size = import_subwords(path, model, bool(codes), job.folder / place)
        described[place] = {"file": str(path), "size": size}
    return {"dictionaries": described}


def encode(job: Job) -> Json:
    vocabulary = Vocabulary(job.input("vocabulary"), job.threads)
    return encode_corpus(Corpus(job.input("corpus")), vocabulary, job.folder)


def tag(job: Job) -> Json:
    parts, langs = job.inputs("parts"), job.settings["langs"]
    rows = distinct_rows(parts, *langs)
    if weights := job.settings.get("weights"):
        rows = weighted(rows, parts, weights)
    return write_mixture(job.folder, rows[:, None], parts, job.settings["taggings"], langs)


def spell(job: Job) -> Json:
    """Write a system's data as the pieces and tags that the model sees."""
    vocabulary = Vocabulary(job.input("vocabulary"))
    mixture = Mixture(job.input("mixture"), vocabulary)
    for side, lang in enumerate(job.settings["langs"]):
        symbols = list(vocabulary[lang].symbols)
        for slot, name in [*enumerate(job.settings["tags"]), *SEPARATOR_NAMES.items()]:
            symbols[vocabulary[lang].pieces + slot] = name
        sentences = (mixture[row][side][:-1] for row in range(len(mixture)))
        lines = (" ".join(symbols[id_] for id_ in ids) for ids in sentences)
        write_lines(job.folder / f"train.{lang}", lines)
    return {"lines": len(mixture)}
