"""Finding in-domain sentences in general text, by BM25."""

from collections.abc import Iterable, Iterator, Sequence
from math import ceil

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.bm25 import Postings, rarities_of
from mtadapt.corpora.text import batched
from mtadapt.progress import Progress
from mtadapt.words import words_of_a_pool

# Each such part of a pool has an index, and so word frequencies, of its own.
LINES_INDEXED_AT_ONCE = 200_000


def best_hits(pool: Iterable[str], size: int, queries: Sequence[str], hits: int) -> set[int]:
    """Find the positions in a pool of `size` lines that are among the best for some query."""
    shape = (len(queries), hits)
    best_positions, best_scores = np.zeros(shape, int), np.zeros(shape)
    part_size = ceil(size / ceil(size / LINES_INDEXED_AT_ONCE))
    for part, lines in enumerate(batched(pool, part_size)):
        count = min(hits, len(lines))
        for row, scores in enumerate(scores_of(lines, queries)):
            # Stored corpora have the lines that just these two calls take among equals.
            top = np.argpartition(scores, -count)[-count:]
            top = top[scores[top].argsort()[::-1]]
            positions = np.concatenate([best_positions[row], top + part * part_size])
            rivals = np.concatenate([best_scores[row], scores[top]])
            kept = (-rivals).argsort(kind="stable")[:hits]
            best_positions[row], best_scores[row] = positions[kept], rivals[kept]
    return set(best_positions[best_scores > 0].tolist())


def scores_of(lines: Sequence[str], queries: Sequence[str]) -> Iterator[NDArray[np.float32]]:
    """For each query, the score of every line. A word counts as often as the query has it."""
    numbers: dict[str, int] = {}
    keys, lengths = [], []
    for words in map(words_of_a_pool, lines):
        keys += [numbers.setdefault(word, len(numbers)) for word in words]
        lengths.append(len(words))
    mean_length = max(len(keys), 1) / len(lines)
    postings = Postings.of(np.array(keys, np.uint32), np.array(lengths, np.int32), mean_length)
    counts = np.diff(postings.bounds)
    rarities = rarities_of(counts, len(lines)).astype(np.float32)
    gains = (np.repeat(rarities, counts) * postings.weights).astype(np.float32)
    for query in Progress("queries", len(queries)).track(queries):
        scores = np.zeros(len(lines), np.float32)
        for word in filter(numbers.__contains__, words_of_a_pool(query)):
            part = slice(postings.bounds[numbers[word]], postings.bounds[numbers[word] + 1])
            np.add.at(scores, postings.rows[part], gains[part])
        yield scores
