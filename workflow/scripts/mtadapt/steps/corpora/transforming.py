"""Passing a corpus through a user's own function."""

from collections.abc import Iterator

from mtadapt.corpora.corpus import Corpus, Segment, write_corpus
from mtadapt.corpora.text import one_line
from mtadapt.errors import UserError
from mtadapt.own_code import OwnFunction
from mtadapt.stages.corpora import TransformSpec
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job


def transform(spec: TransformSpec, job: Job) -> Json:
    corpus, function = Corpus(spec.corpus.folder), OwnFunction(spec.function, spec.code)
    segments = (new for old in corpus.segments() for new in _transformed(old, function, job.name))
    manifest = write_corpus(job.folder, corpus.langs, segments)
    if not manifest["lines"]:
        raise UserError(f"{spec.function} returned None for every line of corpus '{job.name}'.")
    return manifest


def _transformed(segment: Segment, function: OwnFunction, corpus: str) -> Iterator[Segment]:
    """None drops a line, and a list makes several of it."""
    place, sides = f"line {segment.line} of '{corpus}'", len(segment.texts)
    result = function(place, *segment.texts)
    if result is None:
        return
    for line in result if isinstance(result, list) else [result]:
        texts = line if isinstance(line, tuple) else (line,)
        if len(texts) != sides or not all(_is_text(text) for text in texts):
            one = "a string" if sides == 1 else "a tuple of two strings"
            raise function.refusal(result, f"{one}, a list of such, or None", place, *segment.texts)
        yield segment._replace(texts=tuple(map(one_line, texts)))


def _is_text(text: object) -> bool:
    return isinstance(text, str) and text.encode(errors="ignore").decode() == text
