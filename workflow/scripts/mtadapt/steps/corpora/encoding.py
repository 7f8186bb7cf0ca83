"""From cleaned text to a system's tagged, binarised data."""

import logging
from itertools import chain
from random import Random

from mtadapt.corpora.corpus import Corpus
from mtadapt.encoding.binary import encode_corpus
from mtadapt.encoding.mixture import Mixture, distinct_rows, weighted, write_mixture
from mtadapt.encoding.subwords import unigram
from mtadapt.encoding.subwords.importing import import_subwords
from mtadapt.encoding.subwords.pretrained import PretrainedPieces, write_extended
from mtadapt.encoding.subwords.subwords import Subwords
from mtadapt.encoding.tags import SEPARATOR_NAMES
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.stages.encoding import (
    EncodeSpec,
    ExtendVocabularySpec,
    ImportVocabularySpec,
    LearnVocabularySpec,
    SpellSpec,
    TagSpec,
)
from mtadapt.store.artefacts import folders_of
from mtadapt.store.files import Json, write_lines
from mtadapt.store.jobs import Job

log = logging.getLogger(__name__)

MOST_CHARACTERS_LOGGED = 200


def learn_vocabulary(spec: LearnVocabularySpec, job: Job) -> Json:
    if not spec.separate:
        return _learn(spec, job)
    return {"languages": {lang: _learn(spec, job, lang) for lang in spec.separate}}


def _learn(spec: LearnVocabularySpec, job: Job, only: str = "") -> Json:
    """From all the languages, or `only` from one, which then has a folder of its own."""
    corpora, folder = map(Corpus, folders_of(spec.corpora)), job.folder / only
    texts = [(corpus, lang) for corpus in corpora for lang in corpus.langs if only in ("", lang)]
    share = spec.sample / sum(corpus.lines for corpus, _ in texts)
    random = Random(0)
    sides = [
        (lang, (text for text in corpus.side(lang) if random.random() < share))
        for corpus, lang in texts
    ]
    size = spec.size
    if spec.method == "bpe":
        from mtadapt.encoding.subwords import bpe  # noqa: PLC0415

        log.info(f"learning up to {size:,} merges")
        bpe.learn(sides, size, job.threads, folder)
    else:
        log.info(f"learning up to {size:,} pieces")
        unigram.learn(chain(*(lines for _, lines in sides)), size, job.threads, folder)
    subwords = Subwords(folder)
    return {"kind": subwords.method, "pieces": subwords.pieces, "symbols": len(subwords.symbols)}


def import_vocabulary(spec: ImportVocabularySpec, job: Job) -> Json:
    places, models = spec.separate or [""], spec.bpe_codes or spec.sentencepiece
    described = {}
    for place, file, model in zip(places, spec.dictionary, models, strict=True):
        size = import_subwords(file.path, model.path, bool(spec.bpe_codes), job.folder / place)
        described[place] = {"file": str(file.path), "size": size}
    return {"dictionaries": described}


def extend_vocabulary(spec: ExtendVocabularySpec, job: Job) -> Json:
    parent, langs = spec.vocabulary.folder, spec.separate
    if Vocabulary(parent)[langs[0]].chat:
        # A language model spells any character in bytes.
        Vocabulary(parent).copy_to(job.folder, langs)
        return {"added": []}
    pieces, corpora = PretrainedPieces(parent / langs[0]), map(Corpus, folders_of(spec.corpora))
    sides = (corpus.side(lang) for corpus in corpora for lang in langs)
    usage = pieces.usage_in(chain.from_iterable(sides))
    for lang in langs:
        write_extended(parent / lang, usage, job.folder / lang)
    added = [character for character in usage if character not in pieces.added]
    log.info(f"characters added: {' '.join(added[:MOST_CHARACTERS_LOGGED]) or 'none'}")
    return {"added": added}


def encode(spec: EncodeSpec, job: Job) -> Json:
    vocabulary = Vocabulary(spec.vocabulary.folder, job.threads)
    return encode_corpus(Corpus(spec.corpus.folder), vocabulary, job.folder)


def tag(spec: TagSpec, job: Job) -> Json:
    parts, langs = folders_of(spec.parts), spec.langs
    rows = distinct_rows(parts, *langs)
    if spec.weights:
        rows = weighted(rows, parts, spec.weights)
    return write_mixture(job.folder, rows[:, None], parts, spec.taggings, langs)


def spell(spec: SpellSpec, job: Job) -> Json:
    """Write a system's data as the pieces and tags that the model sees."""
    vocabulary = Vocabulary(spec.vocabulary.folder)
    mixture = Mixture(spec.mixture.folder, vocabulary)
    for side, lang in enumerate(spec.langs):
        symbols = list(vocabulary[lang].symbols)
        for slot, name in [*enumerate(spec.tags), *SEPARATOR_NAMES.items()]:
            symbols[vocabulary[lang].pieces + slot] = name
        sentences = (mixture[row][side] for row in range(len(mixture)))
        lines = (" ".join(symbols[id_] for id_ in ids) for ids in sentences)
        write_lines(job.folder / f"train.{lang}", lines)
    return {"lines": len(mixture)}
