"""Finding in-domain sentences in general text."""

import logging
import re
from collections.abc import Iterable

import bm25s

from mtadapt.corpora.text import batched
from mtadapt.progress import Progress

# A Chinese character counts as a word.
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")
QUERIES_AT_ONCE = 1000

logging.getLogger("bm25s").setLevel(logging.WARNING)


def best_hits(pool: Iterable[str], queries: Iterable[str], hits: int) -> set[int]:
    """Find the positions in the pool that are among the best `hits` for some query."""
    documents = [_words(text) for text in Progress("lines indexed").track(pool)]
    index = bm25s.BM25()
    index.index(documents, show_progress=False)
    found: set[int] = set()
    worded = filter(None, map(_words, Progress("queries").track(queries)))
    for batch in batched(worded, QUERIES_AT_ONCE):
        positions, scores = index.retrieve(
            batch, k=min(hits, len(documents)), show_progress=False, backend_selection="numpy"
        )
        found.update(positions[scores > 0].tolist())
    return found


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())
