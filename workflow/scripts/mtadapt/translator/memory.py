"""What a store has for each line of one text."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mtadapt.encoding.pairs import NO_ROW, Pair, Pairs
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.retrieval import neighbours
from mtadapt.store.files import Json


class Memory:
    def __init__(
        self,
        store: Sequence[Path],
        found: Path,
        priming: Json,
        langs: Sequence[str],
        vocabulary: Vocabulary,
    ) -> None:
        self._pairs = Pairs(store, priming["taggings"], langs, vocabulary)
        self._hits = neighbours.load(found)[:, : priming["m"]]
        self._min_sim = priming.get("min_sim")
        self._langs, self._vocabulary = langs, vocabulary

    def primes(self) -> Iterator[Pair]:
        return map(self._pairs.prime, neighbours.rows_from(self._hits, self._min_sim).tolist())

    def nearest(self, line: int) -> list[tuple[float, str, str]]:
        """The similarity, source and target of a line's neighbours, whatever the threshold."""
        return [
            (similarity, *self._as_text(self._pairs[row]))
            for row, similarity in self._hits[line].tolist()
            if row != NO_ROW
        ]

    def _as_text(self, pair: Pair) -> tuple[str, str]:
        source, target = (
            self._vocabulary[lang].decode(ids, lang)
            for ids, lang in zip(pair, self._langs, strict=True)
        )
        return source, target
