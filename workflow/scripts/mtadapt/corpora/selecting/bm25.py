"""Finding in-domain sentences in general text."""

import logging
import re
from collections.abc import Iterable, Sequence
from math import ceil

import bm25s
import numpy as np

from mtadapt.corpora.text import batched
from mtadapt.progress import Progress

# A Chinese character counts as a word.
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")
QUERIES_AT_ONCE = 1000
# Each such part of a pool has an index, and so word frequencies, of its own.
LINES_INDEXED_AT_ONCE = 200_000

logging.getLogger("bm25s").setLevel(logging.WARNING)


def best_hits(pool: Iterable[str], size: int, queries: Sequence[str], hits: int) -> set[int]:
    """Find the positions in a pool of `size` lines that are among the best for some query."""
    best_positions, best_scores = (
        np.zeros((len(queries), hits), int),
        np.zeros((len(queries), hits)),
    )
    part_size = ceil(size / ceil(size / LINES_INDEXED_AT_ONCE))
    for part, lines in enumerate(batched(pool, part_size)):
        index = bm25s.BM25()
        index.index(list(map(_words, lines)), show_progress=False)
        numbered = enumerate(map(_words, Progress("queries", len(queries)).track(queries)))
        for batch in batched(((row, words) for row, words in numbered if words), QUERIES_AT_ONCE):
            rows = [row for row, _ in batch]
            positions, scores = index.retrieve(
                [words for _, words in batch],
                k=min(hits, len(lines)),
                show_progress=False,
                backend_selection="numpy",
            )
            positions = np.hstack([best_positions[rows], positions + part * part_size])
            scores = np.hstack([best_scores[rows], scores])
            order = (-scores).argsort(kind="stable")[:, :hits]
            best_positions[rows] = np.take_along_axis(positions, order, 1)
            best_scores[rows] = np.take_along_axis(scores, order, 1)
    return set(best_positions[best_scores > 0].tolist())


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())
