"""Taking part of a corpus, and gathering monolingual text for back-translation."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, groupby, pairwise
from random import Random

from mtadapt.corpora.corpus import Corpus, Segment
from mtadapt.corpora.seen import Seen
from mtadapt.corpora.text import Item, batched, exact_hash, fingerprint
from mtadapt.words import words_of_prose

LEAST_WORDS_IN_PROSE = 5
LINES_AT_ONCE = 10_000


def share_of(segments: Iterable[Segment], start: float, end: float) -> Iterator[Segment]:
    """Keep whole documents whose id hashes into [start, end). A line without one stands alone."""
    return (segment for segment in segments if start <= _place(segment) < end)


def _place(segment: Segment) -> float:
    return exact_hash([segment.document] if segment.document else segment.texts) / 2**64


def first_sentences(segments: Iterable[Segment]) -> Iterator[Segment]:
    sentences = (segment for segment in segments if not segment.heading)
    for _, document in groupby(sentences, key=lambda segment: segment.document or segment.line):
        yield next(document)


def is_prose(segment: Segment) -> bool:
    """Each side has a few words, and the sides differ."""
    has_words = all(len(words_of_prose(text)) >= LEAST_WORDS_IN_PROSE for text in segment.texts)
    return has_words and len(set(segment.texts)) == len(segment.texts)


def sample(items: Iterable[Item], wanted: int, total: int) -> Iterator[Item]:
    """Keep `wanted` of `total` items, each as likely as any other, in their order."""
    random = Random(0)
    for seen, item in enumerate(items):
        if random.randrange(total - seen) < wanted:
            wanted -= 1
            yield item


def with_wrong_targets(segments: Sequence[Segment], share: float) -> list[Segment]:
    """Each of a random share of the pairs gets the last side of another of them."""
    chosen = Random(0).sample(range(len(segments)), round(share * len(segments)))
    spoilt = list(segments)
    for row, other in pairwise([*chosen, *chosen[:1]]):
        texts = (*segments[row].texts[:-1], segments[other].texts[-1])
        spoilt[row] = segments[row]._replace(texts=texts)
    return spoilt


def distinct(segments: Iterable[Segment], seen: Seen) -> Iterator[Segment]:
    """Add each text to `seen`, and leave out those that are there already."""
    for batch in batched(segments, LINES_AT_ONCE):
        is_first = seen.add([exact_hash(segment.texts) for segment in batch])
        yield from compress(batch, is_first | [segment.heading for segment in batch])


def gather(
    corpora: Sequence[Corpus], lang: str, parallel: Sequence[Corpus], removed: Counter[str]
) -> Iterator[Segment]:
    """Stream each sentence once, unless `parallel` already translates it. Count the rest."""
    translated, seen, documents = Seen(), Seen(), Seen()
    for corpus in parallel:
        for lines in batched(corpus.side(lang), LINES_AT_ONCE):
            translated.add(list(map(fingerprint, lines)))
    sentences = (
        segment
        for corpus in corpora
        for segment in _sentences_of_new_documents(corpus.segments([lang]), documents, removed)
    )
    for batch in batched(sentences, LINES_AT_ONCE):
        fingerprints = [fingerprint(segment.texts[0]) for segment in batch]
        is_known, is_first = translated.holds(fingerprints), seen.add(fingerprints)
        removed += Counter(
            in_parallel_text=int(is_known.sum()), duplicate=int((~is_known & ~is_first).sum())
        )
        yield from compress(batch, is_first & ~is_known)


def _sentences_of_new_documents(
    segments: Iterable[Segment], documents: Seen, removed: Counter[str]
) -> Iterator[Segment]:
    document, is_repeat = "", False
    for batch in batched(segments, LINES_AT_ONCE):
        names = [document, *(segment.named_document for segment in batch)]
        opened = [name for before, name in pairwise(names) if name != before]
        is_first = iter(documents.add([exact_hash([name]) for name in opened]))
        for segment in batch:
            if segment.named_document != document:
                document = segment.named_document
                is_repeat = not next(is_first) and bool(document)
            if segment.heading or is_repeat:
                removed["heading" if segment.heading else "duplicate_document"] += 1
            else:
                yield segment
