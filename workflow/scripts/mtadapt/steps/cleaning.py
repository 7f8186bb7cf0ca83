"""Filtering training text."""

import logging

from mtadapt.corpora.cleaning import Cleaner, Filters, Protected
from mtadapt.corpora.corpus import Corpus, write_batches
from mtadapt.corpora.language_id import LanguageIdentifier, train_identifier
from mtadapt.corpora.sources import read_lines
from mtadapt.errors import UserError
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job
from mtadapt.store.tsv import write_tsv

log = logging.getLogger(__name__)


def learn_language_id(job: Job) -> Json:
    train_identifier(list(map(Corpus, job.inputs("corpora"))), job.folder / "model.bin")
    return {}


def clean(job: Job) -> Json:
    corpus = Corpus(job.input("corpus"))
    filters, model = job.settings, job.optional_input("language_id")
    langs = filters.pop("langs", corpus.langs)
    if filters.pop("in_tokens", False):
        # sacremoses is slow to import.
        from mtadapt.encoding.tokens import tokenise  # noqa: PLC0415

        filters["length_of"] = lambda text, lang: len(tokenise(text, lang))
    identifier = LanguageIdentifier(model, langs) if model else None
    cleaner = Cleaner(langs, Filters(**filters), _protected(job), identifier)
    manifest = write_batches(job.folder, langs, cleaner.clean(corpus.batches(langs), job.threads))
    examples = job.folder / "removed.tsv"
    rows = ([reason, segment.line, *segment.texts] for reason, segment in cleaner.examples)
    write_tsv(examples, ["reason", "line", *langs], rows)
    reasons = ", ".join(f"{reason} {n:,}" for reason, n in cleaner.removed.items() if n)
    if manifest["lines"] == manifest["headings"]:
        raise UserError(
            f"Cleaning leaves nothing of corpus '{job.name}' (removed: {reasons or 'none'}). "
            "Check its `langs:` and that it is no dev or test set, or relax `cleaning:`. "
            f"{examples} has examples."
        )
    log.info(f"kept {manifest['lines']:,} of {corpus.lines:,} lines; removed: {reasons or 'none'}")
    if 2 * cleaner.removed.get("language", 0) > corpus.lines:
        log.warning(f"most of '{job.name}' is not in its `langs`. Are its sides swapped?")
    return {**manifest, "lines_read": corpus.lines, "removed": cleaner.removed}


def _protected(job: Job) -> Protected:
    protected = Protected()
    for folder in job.inputs("protected"):
        protected.add(Corpus(folder))
    for path in job.inputs("protected_ids"):
        protected.documents.update(filter(None, map(str.strip, read_lines(path))))
    return protected
