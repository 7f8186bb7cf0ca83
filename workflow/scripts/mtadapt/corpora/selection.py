"""Taking part of a corpus, and gathering monolingual text for back-translation."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from random import Random

import xxhash

from mtadapt.corpora.corpus import Corpus, Segment
from mtadapt.corpora.text import Item, fingerprint

LEAST_WORDS_IN_PROSE = 5
_WORD = re.compile(r"[\u3040-\u9fff]{2}|[^\W\d_]{2,}")


def share_of(segments: Iterable[Segment], start: float, end: float) -> Iterator[Segment]:
    """Keep whole documents whose id hashes into [start, end). A line without one stands alone."""
    for segment in segments:
        name = segment.document or "\t".join(segment.texts)
        if start <= xxhash.xxh3_64_intdigest(name.encode()) / 2**64 < end:
            yield segment


def first_sentences(segments: Iterable[Segment]) -> Iterator[Segment]:
    sentences = (segment for segment in segments if not segment.heading)
    for _, document in groupby(sentences, key=lambda segment: segment.document or segment.line):
        yield next(document)


def is_prose(segment: Segment) -> bool:
    """Each side has a few words, and the sides differ."""
    has_words = all(len(_WORD.findall(text)) >= LEAST_WORDS_IN_PROSE for text in segment.texts)
    return has_words and len(set(segment.texts)) == len(segment.texts)


def sample(items: Iterable[Item], wanted: int, total: int) -> Iterator[Item]:
    """Keep `wanted` of `total` items, each as likely as any other, in their order."""
    random = Random(0)
    for seen, item in enumerate(items):
        if random.randrange(total - seen) < wanted:
            wanted -= 1
            yield item


def distinct(segments: Iterable[Segment], seen: set[int]) -> Iterator[Segment]:
    """Add each text to `seen`, and leave out those that are there already."""
    for segment in segments:
        mark = xxhash.xxh3_64_intdigest("\t".join(segment.texts).encode())
        if segment.heading or mark not in seen:
            seen.add(mark)
            yield segment


def gather(
    corpora: Sequence[Corpus], lang: str, parallel: Sequence[Corpus], removed: Counter[str]
) -> Iterator[Segment]:
    """Stream each sentence once, unless `parallel` already translates it. Count the rest."""
    translated = {fingerprint(text) for corpus in parallel for text in corpus.side(lang)}
    seen: set[int] = set()
    documents: set[str] = set()
    for corpus in corpora:
        for document, run in groupby(corpus.segments([lang]), key=lambda s: s.named_document):
            is_repeat = bool(document) and document in documents
            documents.add(document)
            for segment in run:
                mark = fingerprint(segment.texts[0])
                if segment.heading:
                    removed["heading"] += 1
                elif is_repeat:
                    removed["duplicate_document"] += 1
                elif mark in translated:
                    removed["in_parallel_text"] += 1
                elif mark in seen:
                    removed["duplicate"] += 1
                else:
                    seen.add(mark)
                    yield segment
