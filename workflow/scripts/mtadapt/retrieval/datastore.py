"""A datastore: the pairs that can prime a sentence."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mtadapt.config.schema.retrieval import PrimeSettings
from mtadapt.encoding.framing import Framing, Pair
from mtadapt.encoding.pairs import NO_ROW, Pairs
from mtadapt.retrieval.neighbours import Hits, rows_from


class Datastore:
    def __init__(self, parts: Sequence[Path], settings: PrimeSettings, framing: Framing) -> None:
        self._pairs = Pairs(parts, settings.taggings, framing)
        self._settings, self._framing = settings, framing

    def primes(self, hits: Hits) -> Iterator[Pair]:
        """Join the neighbours that reach the threshold into one prime for each line of `hits`."""
        rows = rows_from(hits[:, : self._settings.m], self._settings.min_sim)
        return map(self._pairs.prime, rows.tolist())

    def nearest(self, hits: Hits) -> Iterator[tuple[float, str, str]]:
        """The similarity, source and target of one line's neighbours, whatever the threshold."""
        for row, similarity in hits[: self._settings.m].tolist():
            if row != NO_ROW:
                source, target = self._pairs[row]
                yield similarity, self._framing.decode(source, 0), self._framing.decode(target)
