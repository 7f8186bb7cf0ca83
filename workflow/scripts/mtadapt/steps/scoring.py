"""Scoring our translations, or someone else's."""

import logging

import numpy as np

from mtadapt.corpora.corpus import Corpus
from mtadapt.corpora.sources import read_lines
from mtadapt.corpora.text import WRITTEN_WITHOUT_SPACES, fingerprint, one_line
from mtadapt.encoding.mixture import among_sources
from mtadapt.encoding.moses import Moses
from mtadapt.errors import UserError
from mtadapt.metrics.scores import all_scores, tokenised_bleu
from mtadapt.store.files import Json, read_manifest, stored_lines, write_lines
from mtadapt.store.jobs import Job

log = logging.getLogger(__name__)


def adopt(job: Job) -> Json:
    path, expected = job.input("outputs"), Corpus(job.input("corpus")).lines
    lines = list(map(one_line, read_lines(path)))
    if len(lines) < expected or any(lines[expected:]):
        raise UserError(
            f"{path} has {len(lines):,} lines, but test set '{job.context['test']}' has "
            f"{expected:,}. Give one line for each line of the test set."
        )
    write_lines(job.folder / "translation.txt", lines[:expected])
    return {"lines": expected}


def score(job: Job) -> Json:
    corpus = Corpus(job.input("corpus"))
    source, target = job.settings["langs"]
    outputs = list(stored_lines(job.input("translation")))
    references = list(corpus.side(target))
    result = {
        **all_scores(outputs, references, target),
        **tokenised_bleu(_tokenised(outputs, target), _tokenised(references, target), target),
        "lines": corpus.lines,
    }
    if mixtures := job.inputs("mixtures"):
        sentences = (s.texts[0] for s in corpus.segments([source]) if not s.heading)
        marks = list(filter(None, map(fingerprint, sentences)))
        seen = np.any([among_sources(folder, marks) for folder in mixtures], axis=0)
        result["lines_seen_in_training"] = int(seen.sum())
        result["training_sentences"] = sum(
            read_manifest(folder / "mixture.json")["lines"] for folder in mixtures
        )
    log.info(f"BLEU {result['bleu']:.2f}, chrF {result['chrf']:.2f}")
    return {**result, **job.settings["labels"]}


def _tokenised(lines: list[str], lang: str) -> list[str]:
    return lines if lang in WRITTEN_WITHOUT_SPACES else list(map(Moses(lang).as_in_moses, lines))
