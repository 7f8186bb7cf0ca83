"""Scoring our translations, or someone else's."""

import logging
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from mtadapt.corpora.corpus import Corpus, text_file
from mtadapt.corpora.leaks import LeakIndex
from mtadapt.corpora.reading.files import read_lines
from mtadapt.corpora.text import one_line
from mtadapt.encoding.mixture import among_sources
from mtadapt.encoding.tags import SECTIONS
from mtadapt.errors import UserError
from mtadapt.languages import characters_per_word
from mtadapt.metrics import scores
from mtadapt.metrics.numbers import agreement
from mtadapt.metrics.resampling import Scored
from mtadapt.metrics.scores import write_statistics
from mtadapt.metrics.typography import alike_name, made_alike
from mtadapt.metrics.units import units_of
from mtadapt.stages.kinds import CorpusInput
from mtadapt.stages.results import AdoptSpec, ScoreSpec
from mtadapt.store.artefacts import Artefact, File, folders_of
from mtadapt.store.digests import sha256_of
from mtadapt.store.files import Json, readable_manifest, stored_lines, write_lines
from mtadapt.store.jobs import Job
from mtadapt.store.store import Store
from mtadapt.store.tsv import write_tsv

log = logging.getLogger(__name__)


def adopt(spec: AdoptSpec, job: Job) -> Json:
    path, expected = spec.outputs.path, Corpus(spec.corpus.folder).lines
    lines = list(map(one_line, read_lines(path)))
    sources = _digest_of_sources(spec.corpus, spec.source)
    for earlier in Store(job.folder.parent.parent).finished(AdoptSpec):
        is_same = earlier.spec.outputs.key == spec.outputs.key and earlier.spec.test == spec.test
        if is_same and _sources_answered(earlier, spec.source) not in (None, sources):
            raise UserError(
                f"{path} was made for other lines than test set '{spec.test}' has now. Translate "
                f"{spec.corpus.folder / text_file(spec.source or '')}. If the file still fits "
                f"that, delete {earlier.folder}."
            )
    if len(lines) < expected or any(lines[expected:]):
        raise UserError(
            f"{path} has {len(lines):,} line(s), but test set '{spec.test}' has "
            f"{expected:,}. Give one line for each line of the test set."
        )
    write_lines(job.folder / "translation.txt", lines[:expected])
    return {"lines": expected, "sources": sources}


def _digest_of_sources(corpus: CorpusInput, lang: str | None) -> str | None:
    path = corpus.folder / text_file(lang or "")
    return sha256_of(path) if path.exists() else None


def _sources_answered(adopted: Artefact[AdoptSpec], lang: str | None) -> str | None:
    """The first release did not record them."""
    recorded = (readable_manifest(adopted.receipt) or {}).get("sources")
    return recorded or _digest_of_sources(adopted.spec.corpus, lang)


def score(spec: ScoreSpec, job: Job) -> Json:
    corpus = Corpus(spec.corpus.folder)
    source, target = spec.langs
    outputs = list(stored_lines(spec.translation.path))
    references = references_of(corpus, target, spec.references)
    metrics = _by_sacrebleu(outputs, references, target)
    result: Json = {"lines": corpus.lines}
    for name in metrics:
        result |= scores.signature(name, len(references), target)
    alike = _with_typography_alike(metrics, outputs, references, target)
    result |= {name: scored.score for name, scored in alike.items()}
    sources = list(corpus.side(source))
    kept = agreement(sources, outputs, spec.langs)
    metrics |= {f"{kind}_kept": scored for kind, scored in kept.items()}
    for name, scored in metrics.items():
        result |= scored.summary(name)
    for kind, scored in agreement(sources, references[0], spec.langs).items():
        result[f"{kind}_kept_by_reference"] = None if np.isnan(scored.score) else scored.score
    write_statistics(job.folder, metrics | alike)
    result["sections"] = sections = _by_section(corpus, metrics)
    rows = (
        [name, *(round(value, 2) for value in figures.values())]
        for name, figures in sections.items()
    )
    write_tsv(job.folder / "sections.tsv", ["section", "lines", "bleu", "chrf"], rows)
    if spec.mixtures:
        result["lines_seen_in_training"] = _count_seen(spec, corpus)
        counted = spec.unprimed_mixtures or spec.mixtures
        result["training_sentences"] = sum(mixture.result()["lines"] for mixture in counted)
    if spec.pretrained:
        result["unaudited_pretraining"] = spec.pretrained
    log.info(f"BLEU {result['bleu']:.2f}, chrF {result['chrf']:.2f}")
    return {**result, **spec.labels.model_dump(exclude_none=True)}


def _count_seen(spec: ScoreSpec, corpus: Corpus) -> int:
    """Count the test lines whose source was trained on, as a line or inside a longer one."""
    lang = spec.langs[0]
    sources = [segment.texts[0] for segment in corpus.segments([lang]) if not segment.heading]
    seen = np.any([among_sources(folder, sources) for folder in folders_of(spec.mixtures)], axis=0)
    if spec.unprotected_text:
        index = LeakIndex(lang, ((source, number) for number, source in enumerate(sources)))
        for folder in folders_of(spec.unprotected_text):
            for line in Corpus(folder).side(lang):
                for leak in index.leaks_in(line):
                    seen[leak.place] = True
    return int(seen.sum())


def _by_sacrebleu(outputs: list[str], references: list[list[str]], lang: str) -> dict[str, Scored]:
    metrics = {
        name: scores.scored(name, outputs, references, lang) for name in ("bleu", "chrf", "ter")
    }
    ours, *theirs = (tokenised(lines, lang) for lines in (outputs, *references))
    metrics["tokenised_bleu"] = scores.scored("tokenised_bleu", ours, theirs, lang)
    return metrics


def _with_typography_alike(
    as_written: dict[str, Scored], outputs: list[str], references: list[list[str]], lang: str
) -> dict[str, Scored]:
    """TER is slow, so only the lines that this changes are scored again."""
    sides = [outputs, *references]
    changed = [n for n in range(len(outputs)) if any(made_alike(s[n]) != s[n] for s in sides)]
    statistics = {name: scored.statistics.copy() for name, scored in as_written.items()}
    if changed:
        ours, *theirs = ([made_alike(side[n]) for n in changed] for side in sides)
        for name, scored in _by_sacrebleu(ours, theirs, lang).items():
            statistics[name][changed] = scored.statistics
    return {
        alike_name(name): Scored(lines, scores.formula(name, lang))
        for name, lines in statistics.items()
    }


def preload(spec: ScoreSpec) -> None:
    tokenised([], spec.langs[1])
    for lang in spec.langs:
        units_of(lang)


def tokenised(lines: list[str], lang: str) -> list[str]:
    # sacremoses is slow to import.
    from mtadapt.encoding.words.moses import Moses  # noqa: PLC0415

    return lines if characters_per_word(lang) else list(map(Moses(lang).as_in_moses, lines))


def references_of(corpus: Corpus, lang: str, further: Sequence[File]) -> list[list[str]]:
    references = [list(corpus.side(lang))]
    for file in further:
        lines = list(map(one_line, read_lines(file.path)))
        if len(lines) < corpus.lines or any(lines[corpus.lines :]):
            raise UserError(
                f"{file.path} has {len(lines):,} line(s), but the test set has {corpus.lines:,}. "
                "A further reference needs a line for each, which may be blank."
            )
        references.append(lines[: corpus.lines])
    return references


def _by_section(corpus: Corpus, metrics: dict[str, Scored]) -> Json:
    lines = defaultdict(list)
    for number, segment in enumerate(corpus.segments()):
        lines[segment.section].append(number)
    figures: Json = {}
    for section in SECTIONS:
        if section in lines:
            scored = {name: metrics[name].of(lines[section]) for name in ("bleu", "chrf")}
            figures[section] = {"lines": len(lines[section]), **scored}
    return figures
