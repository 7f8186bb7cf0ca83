"""Filtering training text."""

import logging
from bisect import bisect_right
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.cleaning.filters import Cleaner, Example, Protected
from mtadapt.corpora.cleaning.language_id import FastTextIdentifier, train_identifier
from mtadapt.corpora.cleaning.similarities import read_similarities
from mtadapt.corpora.corpus import Corpus, Segment, write_batches
from mtadapt.corpora.identifiers import LangidIdentifier
from mtadapt.corpora.language_filter import LanguageFilter
from mtadapt.corpora.reading.files import read_lines
from mtadapt.own_code import OwnFunction
from mtadapt.stages.corpora import CleanSpec, LearnLanguageIdSpec
from mtadapt.stages.kinds import CorpusInput
from mtadapt.stages.sources import ImportCorpusSpec
from mtadapt.store.artefacts import folders_of, with_upstream
from mtadapt.store.files import Json
from mtadapt.store.jobs import UNUSABLE, Job
from mtadapt.store.tsv import write_tsv
from mtadapt.words import count_words

log = logging.getLogger(__name__)

SUSPICIOUS_SHARE = 0.15


def learn_language_id(spec: LearnLanguageIdSpec, job: Job) -> Json:
    train_identifier(list(map(Corpus, folders_of(spec.corpora))), job.folder / "model.bin")
    return {}


def clean(spec: CleanSpec, job: Job) -> Json:
    corpus = Corpus(spec.corpus.folder)
    langs = spec.langs or corpus.langs
    cleaner = Cleaner(
        langs,
        _protected(spec, langs),
        duplicates=spec.duplicates,
        min_words=spec.min_words,
        max_words=spec.max_words,
        max_ratio=spec.max_ratio,
        length_of=_count_tokens if spec.in_tokens else count_words,
        language_filter=_language_filter(spec, langs),
        unlike=_unlike(spec),
        refuser_of=_own_filters(spec, job.name),
    )
    manifest = write_batches(job.folder, langs, cleaner.clean(corpus.batches(langs), job.threads))
    examples = job.folder / "removed.tsv"
    files = _files_of(cleaner.examples, spec.corpus, langs[0])
    rows = (
        [example.reason, example.segment.line, *example.segment.texts, file, example.why]
        for example, file in zip(cleaner.examples, files, strict=True)
    )
    write_tsv(examples, ["reason", "line", *langs, "file", "why"], rows)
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
    foreign = cleaner.removed["language"] / corpus.lines
    if foreign > 1 / 2:
        log.warning(f"most of '{job.name}' is not in its `langs`. Are its sides swapped?")
    elif foreign > SUSPICIOUS_SHARE:
        log.warning(
            f"the language filter removed {foreign:.0%} of '{job.name}'. If the examples in "
            f"{examples} are right, the identifier is wrong: set `cleaning: {{language: false}}`."
        )
    return counts


def _language_filter(spec: CleanSpec, langs: Sequence[str]) -> LanguageFilter | None:
    if spec.language_id:
        return LanguageFilter(FastTextIdentifier(spec.language_id.path), langs)
    if spec.py3langid:
        return LanguageFilter(LangidIdentifier(), langs)
    return None


def _own_filters(spec: CleanSpec, corpus: str) -> Callable[[Segment], str | None] | None:
    functions = list(map(OwnFunction, spec.filters, spec.filter_code))

    def refuser_of(segment: Segment) -> str | None:
        place = f"line {segment.line} of '{corpus}'"
        for function in functions:
            kept = function(place, *segment.texts)
            if not isinstance(kept, bool | np.bool_):
                raise function.refusal(kept, "True or False", place, *segment.texts)
            if not kept:
                return function.name
        return None

    return refuser_of if functions else None


def _files_of(examples: Sequence[Example], corpus: CorpusInput, lang: str) -> list[str]:
    """Where a corpus was read from many files, the one that holds each example."""
    imports = [job for job in with_upstream([corpus]) if isinstance(job.spec, ImportCorpusSpec)]
    parts = imports[0].result().get("parts") if len(imports) == 1 and examples else None
    if not parts:
        return [""] * len(examples)
    positions: list[int | None] = [example.position for example in examples]
    if imports[0].result()["lines"] != corpus.result()["lines"]:
        wanted = [(example.segment.line, example.segment.texts[0]) for example in examples]
        found: dict[tuple[int, str], int | None] = dict.fromkeys(wanted)
        for position, segment in enumerate(Corpus(imports[0].folder).segments([lang])):
            if (segment.line, segment.texts[0]) in found:
                found[segment.line, segment.texts[0]] = position
        positions = list(map(found.get, wanted))
    starts = [start for start, _ in parts]
    return ["" if at is None else parts[bisect_right(starts, at) - 1][1] for at in positions]


def _unlike(spec: CleanSpec) -> NDArray[np.bool_] | None:
    if spec.min_similarity is None:
        return None
    return np.asarray(read_similarities(folders_of(spec.similarities)) < spec.min_similarity)


def _count_tokens(text: str, lang: str) -> int:
    # sacremoses is slow to import.
    from mtadapt.encoding.words.tokens import tokenise  # noqa: PLC0415

    return len(tokenise(text, lang))


def _protected(spec: CleanSpec, langs: Sequence[str]) -> Protected:
    ids = (line.strip() for file in spec.protected_ids for line in read_lines(file.path))
    return Protected(map(Corpus, folders_of(spec.protected)), filter(None, ids), langs)
