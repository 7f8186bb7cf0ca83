"""Filtering training text."""

import logging

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.cleaning.filters import Cleaner, Filters, Protected
from mtadapt.corpora.cleaning.language_id import LanguageIdentifier, train_identifier
from mtadapt.corpora.cleaning.similarities import read_similarities
from mtadapt.corpora.corpus import Corpus, write_batches
from mtadapt.corpora.reading.files import read_lines
from mtadapt.corpora.text import count_words
from mtadapt.stages.corpora import CleanSpec, LearnLanguageIdSpec
from mtadapt.store.artefacts import folders_of
from mtadapt.store.files import Json
from mtadapt.store.jobs import UNUSABLE, Job
from mtadapt.store.tsv import write_tsv

log = logging.getLogger(__name__)

SUSPICIOUS_SHARE = 0.15


def learn_language_id(spec: LearnLanguageIdSpec, job: Job) -> Json:
    train_identifier(list(map(Corpus, folders_of(spec.corpora))), job.folder / "model.bin")
    return {}


def clean(spec: CleanSpec, job: Job) -> Json:
    corpus = Corpus(spec.corpus.folder)
    langs = spec.langs or corpus.langs
    length_of = _count_tokens if spec.in_tokens else count_words
    filters = Filters(spec.duplicates, spec.min_words, spec.max_words, spec.max_ratio, length_of)
    identifier = LanguageIdentifier(spec.language_id.path, langs) if spec.language_id else None
    cleaner = Cleaner(langs, filters, _protected(spec), identifier, _unlike(spec))
    manifest = write_batches(job.folder, langs, cleaner.clean(corpus.batches(langs), job.threads))
    examples = job.folder / "removed.tsv"
    rows = ([reason, segment.line, *segment.texts] for reason, segment in cleaner.examples)
    write_tsv(examples, ["reason", "line", *langs], rows)
    reasons = ", ".join(f"{reason} {n:,}" for reason, n in cleaner.removed.items() if n)
    counts = {**manifest, "lines_read": corpus.lines, "removed": cleaner.removed}
    if manifest["lines"] == manifest["headings"]:
        complaint = (
            f"Cleaning leaves nothing of corpus '{job.name}' (removed: {reasons or 'none'}). "
            "Check its `langs:` and that it is no dev or test set, or relax `cleaning:`. "
            f"{examples} has examples."
        )
        log.warning(complaint)
        # The audit is then needed most, so only the jobs that need text fail.
        return {**counts, UNUSABLE: complaint}
    log.info(f"kept {manifest['lines']:,} of {corpus.lines:,} lines; removed: {reasons or 'none'}")
    if (foreign := cleaner.removed["language"] / corpus.lines) > 1 / 2:
        log.warning(f"most of '{job.name}' is not in its `langs`. Are its sides swapped?")
    elif foreign > SUSPICIOUS_SHARE:
        log.warning(
            f"the language filter removed {foreign:.0%} of '{job.name}'. If the examples in "
            f"{examples} are right, the identifier is wrong: set `cleaning: {{language: false}}`."
        )
    return counts


def _unlike(spec: CleanSpec) -> NDArray[np.bool_] | None:
    if spec.min_similarity is None:
        return None
    return np.asarray(read_similarities(folders_of(spec.similarities)) < spec.min_similarity)


def _count_tokens(text: str, lang: str) -> int:
    # sacremoses is slow to import.
    from mtadapt.encoding.words.tokens import tokenise  # noqa: PLC0415

    return len(tokenise(text, lang))


def _protected(spec: CleanSpec) -> Protected:
    protected = Protected()
    for folder in folders_of(spec.protected):
        protected.add(Corpus(folder))
    for file in spec.protected_ids:
        protected.documents.update(filter(None, map(str.strip, read_lines(file.path))))
    return protected
