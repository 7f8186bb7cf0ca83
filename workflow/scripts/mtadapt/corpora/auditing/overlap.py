"""What a corpus shares with dev and test sets, by content and by document id."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from mtadapt.corpora.corpus import Corpus, Segment
from mtadapt.corpora.parallel import each_with_result
from mtadapt.corpora.text import batched, fingerprint
from mtadapt.progress import Progress

LINES_AT_ONCE = 10_000


@dataclass
class Shared:
    lines: dict[int, str] = field(default_factory=dict)
    """The dev or test set's lines, by number."""
    documents: set[str] = field(default_factory=set)


def shared_with(
    corpus: Corpus, sets: Sequence[Corpus], documents: Sequence[set[str]], processes: int
) -> list[Shared]:
    """A line counts if any side of it is in the corpus. `documents` are each set's ids."""
    places: dict[tuple[str, int], list[tuple[int, int, str]]] = defaultdict(list)
    for index, held_out in enumerate(sets):
        for number, segment in enumerate(held_out.segments(), 1):
            for lang, text in zip(held_out.langs, segment.texts, strict=True):
                if not segment.heading and (hashed := fingerprint(text)):
                    places[lang, hashed].append((index, number, text))

    def hits(batch: list[Segment]) -> set[tuple[str, int]]:
        return places.keys() & {
            (lang, fingerprint(text))
            for segment in batch
            if not segment.heading
            for lang, text in zip(corpus.langs, segment.texts, strict=True)
        }

    shared = [Shared() for _ in sets]
    batches = batched(Progress("lines", corpus.lines).track(corpus.segments()), LINES_AT_ONCE)
    for batch, found in each_with_result(hits, batches, processes):
        for key in sorted(found):
            for index, number, text in places[key]:
                shared[index].lines.setdefault(number, text)
        names = {segment.named_document for segment in batch} - {""}
        for each, wanted in zip(shared, documents, strict=True):
            each.documents |= names & wanted
    return shared
