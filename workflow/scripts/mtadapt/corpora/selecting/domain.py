"""How far a sentence is from a domain: the cross-entropy difference of Axelrod et al. (2011)."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import xxhash
from numpy.typing import NDArray

from mtadapt.corpora.corpus import Corpus
from mtadapt.corpora.seen import Hashes
from mtadapt.corpora.selecting import ngrams
from mtadapt.corpora.selecting.ngrams import Text
from mtadapt.corpora.selecting.selection import sample
from mtadapt.store.files import atomic_path
from mtadapt.words import words_of_a_language_model

_UNKNOWN, _END = np.uint64(1), np.uint64(2)
LEAST_COUNT_IN_SEED = 2
_MODELS = ("seed", "even", "odd")


def learn(seed: Iterable[str], pool: Corpus, lang: str, order: int, folder: Path) -> None:
    """Write the seed's model, and those of a sample of the pool's even and of its odd lines."""
    in_domain = _as_text(seed)
    words, counts = np.unique(in_domain.words, return_counts=True)
    vocabulary = np.union1d(words[counts >= LEAST_COUNT_IN_SEED], [_UNKNOWN, _END])
    halves = (
        sample(
            islice(pool.side(lang), parity, None, 2),
            len(in_domain.lengths),
            len(range(parity, pool.lines, 2)),
        )
        for parity in (0, 1)
    )
    for name, text in zip(_MODELS, [in_domain, *map(_as_text, halves)], strict=True):
        tables = ngrams.count(_within(vocabulary, text), order)
        with atomic_path(folder / f"{name}.{lang}.npz") as scratch, scratch.open("wb") as file:
            np.savez(file, allow_pickle=False, vocabulary=vocabulary, **tables)


class DomainScorer:
    def __init__(self, folder: Path, lang: str, order: int) -> None:
        self._order = order
        self._models = [dict(np.load(folder / f"{name}.{lang}.npz")) for name in _MODELS]
        self._vocabulary = self._models[0]["vocabulary"]

    def score(self, lines: Sequence[str], first_row: int) -> NDArray[np.float64]:
        """In bits a word, for the pool's lines from `first_row` on. Lower is nearer."""
        text = _within(self._vocabulary, _as_text(lines))
        seed, even, odd = (self._cross_entropies(model, text) for model in self._models)
        # A model that had counted the line itself would make it look general.
        is_even = np.arange(first_row, first_row + len(lines)) % 2 == 0
        return seed - np.where(is_even, odd, even)

    def _cross_entropies(self, model: ngrams.Tables, text: Text) -> NDArray[np.float64]:
        bits = -np.log2(ngrams.probabilities(model, text, self._order, len(self._vocabulary)))
        sums: NDArray[np.float64] = np.add.reduceat(bits, np.cumsum(text.lengths) - text.lengths)
        return sums / text.lengths


def _as_text(lines: Iterable[str]) -> Text:
    sentences = []
    for line in lines:
        hashes = [xxhash.xxh3_64_intdigest(w.encode()) for w in words_of_a_language_model(line)]
        sentences.append(np.array([*hashes, _END], np.uint64))
    return Text(np.concatenate(sentences), np.array(list(map(len, sentences))))


def _within(vocabulary: Hashes, text: Text) -> Text:
    return text._replace(words=np.where(np.isin(text.words, vocabulary), text.words, _UNKNOWN))
