"""Searching one shard of words, by BM25 or by word edit distance, or drawing from it at random."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from mtadapt.config.schema.retrieval import WordMethod
from mtadapt.corpora.bm25 import rarities_of, saturated
from mtadapt.retrieval.neighbours import HIT, Hits, best_of, no_hits
from mtadapt.retrieval.twins import are_twins
from mtadapt.retrieval.word_index import Lines, WordIndex

# A fuzzy search looks a query's words up from the rarest on, until it has met this many lines.
MOST_POSTINGS = 100_000
CANDIDATES = 400
# As in translators' tools, only the very same text is a full match.
ALL_BUT_THE_SAME = 0.99
# Less than any two edit similarities differ by, so that BM25 only decides their ties.
TIE_BREAK = 1e-5
_DRAWS_FOR_EACH = 8


class _Candidates(NamedTuple):
    rows: NDArray[np.int32]
    scores: NDArray[np.float32]

    def where(self, kept: NDArray[np.bool_]) -> "_Candidates":
        return _Candidates(self.rows[kept], self.scores[kept])

    def best(self, count: int) -> "_Candidates":
        """Equal scores go to the lower row."""
        if len(self.rows) <= count:
            return self
        rows, scores = self.where(self.scores >= np.partition(self.scores, -count)[-count])
        order = np.lexsort((rows, -scores))[:count]
        return _Candidates(rows[order], scores[order])


class Matcher:
    def __init__(self, index: WordIndex, method: WordMethod) -> None:
        self._lines, self._postings = index
        self._is_fuzzy, self._is_random = method == "fuzzy", method == "random"
        self._ends = np.cumsum(self._lines.lengths)
        self._usable = int(np.count_nonzero(self._lines.lengths))
        self._mean_length = self._lines.mean_length
        self._totals = np.zeros(len(self._ends), np.float32)
        """Zero between queries."""

    def nearest(self, queries: Lines, k: int, with_twins: bool = False) -> Hits:
        """Find each query's `k` nearest lines, among those that share a word with it."""
        best = no_hits(len(queries.lengths), k)
        for number, words in enumerate(queries.each()):
            if not len(words) or not self._usable:
                continue
            found = self._drawn(words, k) if self._is_random else self._by_bm25(words)
            if not with_twins:
                stored = self._lines.fingerprints[found.rows]
                found = found.where(~are_twins(stored, queries.fingerprints[number]))
            rows, scores = self._by_edits(words, found, k) if self._is_fuzzy else found
            is_same = self._lines.texts[rows] == queries.texts[number]
            similarities = np.where(is_same, 1, scores.clip(max=ALL_BUT_THE_SAME))
            rows, similarities = _Candidates(rows, similarities).best(k)
            hits = np.empty((1, len(rows)), HIT)
            hits["row"], hits["similarity"] = rows, similarities
            best[number] = best_of(hits, k)[0]
        return best

    def _drawn(self, query: NDArray[np.uint32], k: int) -> _Candidates:
        """Their scores are all but zero, and give them an order that does not depend on `k`."""
        lengths = self._lines.lengths
        # Some may be drawn twice, be the query's twins, or have no words.
        draws = np.random.default_rng(query).random(_DRAWS_FOR_EACH * k)
        rows, places = np.unique((draws * len(lengths)).astype(np.int32), return_index=True)
        scores = (TIE_BREAK / (1 + places)).astype(np.float32)
        return _Candidates(rows, scores).where(lengths[rows] > 0)

    def _by_bm25(self, query: NDArray[np.uint32]) -> _Candidates:
        """As a share of what the query would score against itself."""
        postings, totals = self._postings, self._totals
        words, times = np.unique(query, return_counts=True)
        starts = postings.bounds[postings.words.searchsorted(words)]
        counts = postings.bounds[postings.words.searchsorted(words, "right")] - starts
        rarities = rarities_of(counts, self._usable)
        weights = saturated(times, len(query) / self._mean_length).astype(np.float32)
        shares = rarities / (rarities @ weights)
        met, looked_up = [np.empty(0, np.int32)], 0
        for word in counts.argsort(kind="stable").tolist():
            if self._is_fuzzy and looked_up and looked_up + counts[word] > MOST_POSTINGS:
                break
            part = slice(starts[word], starts[word] + counts[word])
            rows = postings.rows[part]
            before = totals[rows]
            met.append(rows[before == 0])
            totals[rows] = before + float(shares[word]) * postings.weights[part]
            looked_up += counts[word]
        rows = np.concatenate(met)
        scores = totals[rows]
        totals[rows] = 0
        return _Candidates(rows, scores)

    def _by_edits(self, query: NDArray[np.uint32], found: _Candidates, k: int) -> _Candidates:
        """One less the edits between two lines, over the words of the longer."""
        lengths = self._lines.lengths[found.rows]
        # No edit similarity is above the ratio of the lengths.
        ratios = np.minimum(lengths, len(query)) / np.maximum(lengths, len(query))
        rows, promise = _Candidates(found.rows, found.scores * ratios.astype("f4")).best(
            CANDIDATES + k
        )
        spelt, stored = self._spelt(query, rows)
        (similarities,) = cdist(
            [spelt], stored, scorer=Levenshtein.normalized_similarity, dtype=np.float64
        )
        return _Candidates(rows, np.asarray(similarities + TIE_BREAK * promise, np.float32))

    def _spelt(self, query: NDArray[np.uint32], rows: NDArray[np.int32]) -> tuple[str, list[str]]:
        """Write a character for each word, which RapidFuzz compares much faster than numbers.

        Lines are compared only with the query, so all the words that it lacks can be one.
        """
        words, lengths = np.unique(query), self._lines.lengths[rows]
        ends = np.cumsum(lengths)
        places = np.repeat(self._ends[rows] - ends, lengths) + np.arange(lengths.sum())
        keys = np.concatenate([self._lines.keys[places], query])
        ranks = words.searchsorted(keys).clip(max=len(words) - 1)
        codes = np.where(words[ranks] == keys, ranks + 1, 0).astype("<u4")
        text = codes.tobytes().decode("utf-32-le", "surrogatepass")
        spans = pairwise([0, *ends.tolist()])
        return text[len(places) :], [text[start:end] for start, end in spans]
