"""How often a memory holds a near match for the lines of a dev or test set."""

from collections.abc import Iterable, Sequence

import numpy as np

from mtadapt.corpora.corpus import Corpus, Segment
from mtadapt.corpora.text import batched
from mtadapt.progress import Progress
from mtadapt.retrieval.index_shards import LINES_AT_ONCE
from mtadapt.retrieval.matching import Matcher
from mtadapt.retrieval.word_index import Lines, WordIndex
from mtadapt.stages.audit import MATCH_LEVELS
from mtadapt.store.files import Json

LINES_INDEXED_AT_ONCE = 200_000


def repetition(memory: Corpus, sets: Sequence[Corpus], lang: str) -> list[Json]:
    """For each set, its lines, and how many of them have a fuzzy match at each level."""
    queries = [Lines.of(list(corpus.segments([lang]))) for corpus in sets]
    nearest = [np.zeros(corpus.lines, np.float32) for corpus in sets]
    segments: Iterable[Segment] = Progress("lines", memory.lines).track(memory.segments([lang]))
    for part in batched(segments, LINES_INDEXED_AT_ONCE):
        matcher = Matcher(WordIndex.of(batched(part, LINES_AT_ONCE)), "fuzzy")
        for lines, best in zip(queries, nearest, strict=True):
            np.maximum(best, matcher.nearest(lines, 1)["similarity"][:, 0], out=best)
    return [
        {
            "lines": int(np.count_nonzero(lines.lengths)),
            "matches": [int((best >= np.float32(level)).sum()) for level in MATCH_LEVELS],
        }
        for lines, best in zip(queries, nearest, strict=True)
    ]
