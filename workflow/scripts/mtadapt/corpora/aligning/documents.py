"""From a corpus whose lines have one language each to pairs.

Such a corpus holds a passage's sentences in the first language, and then those in the second.
"""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mtadapt.corpora.aligning import aligner
from mtadapt.corpora.aligning.search import Link
from mtadapt.corpora.aligning.sides import Side, TokenStates
from mtadapt.corpora.corpus import LABEL, Segment
from mtadapt.corpora.embeddings import Embedding
from mtadapt.languages import space_between_sentences
from mtadapt.words import words_and_numbers, written_length

Embed = Callable[[Sequence[str]], Iterable[Embedding]]
# Short passages are embedded together, so that a batch has sentences of like length.
SENTENCES_AT_ONCE = 1024
MOST_WORDS_LEFT_AS_THEY_ARE = 5


class Passage(NamedTuple):
    first: list[Segment]
    second: list[Segment]
    start: int
    """Its place among the corpus's lines."""


class Joined(NamedTuple):
    """A link's sentences."""

    first: Sequence[Segment]
    second: Sequence[Segment]
    similarity: float | None = None
    """None for what is left out."""

    def texts(self, langs: Sequence[str]) -> tuple[str, ...]:
        return tuple(
            space_between_sentences(lang).join(sentence.texts[side] for sentence in sentences)
            for side, (lang, sentences) in enumerate(zip(langs, self[:2], strict=True))
        )


def passages(segments: Iterable[Segment]) -> Iterator[Passage]:
    passage, document = Passage([], [], 0), ""
    for number, segment in enumerate(segments):
        if segment.document != document or (segment.texts[0] and passage.second):
            if passage.first or passage.second:
                yield passage
            passage, document = Passage([], [], number), segment.document
        if any(segment.texts):
            (passage.first if segment.texts[0] else passage.second).append(segment)
    if passage.first or passage.second:
        yield passage


def aligned(all_passages: Iterable[Passage], embed: Embed, scratch: Path) -> Iterator[list[Joined]]:
    """Link each passage's sentences. One that is no translation is left out, as one `Joined`."""
    batch, sentences = [], 0
    for passage in all_passages:
        batch.append(passage)
        sentences += len(passage.first) + len(passage.second)
        if sentences >= SENTENCES_AT_ONCE:
            yield from _aligned_together(batch, embed, scratch)
            batch, sentences = [], 0
    if batch:
        yield from _aligned_together(batch, embed, scratch)


def pairs(links: Iterable[Joined], langs: Sequence[str]) -> Iterator[Segment]:
    """A heading that is left out still opens its section."""
    labels: list[str] = []
    for link in links:
        sentences, is_pair = [*link.first, *link.second], link.similarity is not None
        is_heading = is_pair and all(sentence.heading for sentence in sentences)
        opened = [s.section for s in sentences if s.section.startswith(LABEL)]
        opened += [LABEL + max(s.texts) for s in sentences if s.heading]
        labels = [] if is_heading else list(dict.fromkeys(opened)) or labels
        if is_pair:
            section = "".join(labels) or link.first[0].section
            yield link.first[0]._replace(
                texts=link.texts(langs), section=section, heading=is_heading
            )
            labels = []


def _aligned_together(
    batch: Sequence[Passage], embed: Embed, scratch: Path
) -> Iterator[list[Joined]]:
    sentences = [sentence for passage in batch for sentence in (*passage.first, *passage.second)]
    texts = [max(sentence.texts) for sentence in sentences]
    lengths = np.array(list(map(written_length, texts)), np.float32)
    headings = np.array([sentence.heading for sentence in sentences])
    with tempfile.TemporaryFile(dir=scratch) as file:
        states, end = TokenStates(file), 0
        vectors = states.add(embed(texts))
        for passage in batch:
            sides = []
            for count in (len(passage.first), len(passage.second)):
                rows, numbers = slice(end, end + count), range(end, end + count)
                sides.append(Side(vectors[rows], lengths[rows], headings[rows], states, numbers))
                end += count
            yield _joined(passage, *sides)


def _is_a_copy(passage: Passage) -> bool:
    """A text that was left untranslated. A name or a short title may rightly be the same."""
    first, second = (
        words_and_numbers(" ".join(max(sentence.texts) for sentence in side))
        for side in (passage.first, passage.second)
    )
    return first == second and len(first) > MOST_WORDS_LEFT_AS_THEY_ARE


def _joined(passage: Passage, first: Side, second: Side) -> list[Joined]:
    links = aligner.align(first, second) if first and second and not _is_a_copy(passage) else []
    if not links or not aligner.are_translations(first, second, links):
        return [Joined(passage.first, passage.second)]

    def joined(link: Link) -> Joined:
        ours = [passage.first[n] for n in link.first]
        theirs = [passage.second[n] for n in link.second]
        return Joined(ours, theirs, aligner.similarity(first, second, link) if all(link) else None)

    return list(map(joined, links))
