"""One memory, or one corpus of a datastore: its pairs, and the two ways to find one."""

import json
import unicodedata
from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import numpy as np
import xxhash
from rapidfuzz.distance import Levenshtein

from mtadapt.corpora.corpus import LINES_AT_ONCE, Corpus, Segment
from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.corpora.text import batched
from mtadapt.encoding.pairs import NO_ROW
from mtadapt.retrieval.matching import Matcher
from mtadapt.retrieval.word_index import Lines, WordIndex
from mtadapt.store.files import read_manifest, stored_lines, write_lines, write_manifest
from mtadapt.translator.origins import Match
from mtadapt.words import words_and_numbers

_MANIFEST, _PAIRS = "memory.json", "pairs.jsonl"
_ALL_BUT_THE_SAME = 99
_MOST_WORDS_IN_A_LABEL = 3


class Shelf(NamedTuple):
    """What must be the same, beside its source, for a pair to be found."""

    context: str | None = None
    plural: tuple[str, str, int] | None = None
    is_spelling: bool = False
    """Another spelling of a pair gives way to a pair that was saved so."""
    is_any_context: bool = False


class Found(NamedTuple):
    source: str
    target: str


_PLAIN, ANY_CONTEXT = Shelf(), Shelf(is_any_context=True)


class Part:
    """It holds bytes and hashes, and no object for each pair, so that millions of pairs fit."""

    def __init__(self, pairs: Iterable[SavedPair], file: Path | None = None) -> None:
        self.file = file
        """What the user named. None for a corpus of the datastore."""
        self.has_matched = False
        self._texts, self._bounds, self._lock = bytearray(), array("Q", [0]), Lock()
        self._pairs = array("Q")
        """The row of each pair. The other rows are further spellings."""
        self._shelves: set[Shelf] = set()
        keys = array("Q")
        for pair in pairs:
            if pair.source and pair.target:
                self._pairs.append(len(self._bounds) // 2)
                for shelf, source, row in self._stored(pair):
                    self._shelves.add(shelf)
                    keys.extend((_key(shelf, source), _hash(source), row))
        columns = np.asarray(keys).reshape(-1, 3).T
        order = np.argsort(columns[0], kind="stable")
        self._keys, self._sources, self._rows = (column[order] for column in columns)

    def __len__(self) -> int:
        return len(self._pairs)

    def __getitem__(self, number: int) -> Found:
        return self._row(self._pairs[number])

    def find(self, shelf: Shelf, source: str) -> Found | None:
        """Find the last pair with this very source, or else with one that is spaced otherwise.

        A pair of any context is found only if all contexts agree.
        """
        if shelf not in self._shelves:
            return None
        key = np.uint64(_key(shelf, source))
        span = slice(self._keys.searchsorted(key), self._keys.searchsorted(key, "right"))
        rows = self._rows[span]
        if not len(rows):
            return None
        same = rows[self._sources[span] == np.uint64(_hash(source))]
        found = self._row(int((same if len(same) else rows)[-1]))
        if shelf.is_any_context and any(self._row(int(row)).target != found.target for row in rows):
            return None
        return found

    def nearest(self, sources: Sequence[str]) -> list[Match | None]:
        """Find each source's nearest pair by the edits between their words. The last one counts."""
        queries = Lines.of([Segment((source,), 0) for source in sources])
        # The server's threads share the matcher, which has working arrays.
        with self._lock:
            hits = self._matcher.nearest(queries, 1, with_twins=True)
        return [
            None if row == NO_ROW else match_of(source, *self[len(self) - 1 - row])
            for source, row in zip(sources, hits["row"][:, 0].tolist(), strict=True)
        ]

    @cached_property
    def _matcher(self) -> Matcher:
        latest_first = (Segment(self[number][:1], 0) for number in reversed(range(len(self))))
        return Matcher(WordIndex.of(batched(latest_first, LINES_AT_ONCE)), "fuzzy")

    def _stored(self, pair: SavedPair) -> Iterator[tuple[Shelf, str, int]]:
        """Store a pair, and yield where each of its rows is to be found."""
        shelves = [Shelf(pair.context, pair.plural)]
        shelves += [Shelf(pair.context, is_spelling=True)] * len(pair.spellings)
        for shelf, (source, target) in zip(shelves, (pair[:2], *pair.spellings), strict=True):
            row = len(self._bounds) // 2
            for text in (source, target):
                self._texts += text.encode()
                self._bounds.append(len(self._texts))
            yield shelf, "" if shelf.plural else source, row
            if pair.context and not shelf.plural and not is_label(source):
                yield ANY_CONTEXT, source, row

    def _row(self, row: int) -> Found:
        start, middle, end = self._bounds[2 * row : 2 * row + 3]
        return Found(self._texts[start:middle].decode(), self._texts[middle:end].decode())


def is_label(source: str) -> bool:
    """A label means what its context says, so no text without that context may take it."""
    return len(source.split()) <= _MOST_WORDS_IN_A_LABEL


def match_of(wanted: str, source: str, target: str) -> Match:
    """Rate a pair that is no exact match for `wanted`, by the words that differ."""
    similarity = Levenshtein.normalized_similarity(*map(words_and_numbers, (wanted, source)))
    return Match(source, target, min(round(100 * similarity), _ALL_BUT_THE_SAME))


def write_pairs(folder: Path, pairs: Iterable[SavedPair]) -> int:
    """Store a memory in a folder, and return how many pairs it has."""
    count = 0

    def lines() -> Iterator[str]:
        nonlocal count
        for pair in pairs:
            if pair.source and pair.target:
                count += 1
                is_plain = pair.context is None and not pair.plural and not pair.spellings
                yield json.dumps(pair[:2] if is_plain else pair[:5], ensure_ascii=False)

    write_lines(folder / _PAIRS, lines())
    write_manifest(folder / _MANIFEST, {"pairs": count})
    return count


def stored_pairs(folder: Path, langs: Sequence[str]) -> Iterator[SavedPair]:
    """Stream what `write_pairs` wrote, or a stored corpus."""
    if not (folder / _MANIFEST).exists():
        yield from map(SavedPair, *map(Corpus(folder).side, langs))
        return
    read_manifest(folder / _MANIFEST)
    for line in stored_lines(folder / _PAIRS):
        pair = SavedPair(*json.loads(line))
        yield pair._replace(plural=(*pair.plural,)) if pair.plural else pair


def _key(shelf: Shelf, source: str) -> int:
    """Case and punctuation count. The amount of white space does not."""
    text = unicodedata.normalize("NFC", " ".join(source.split()))
    return _hash(text if shelf == _PLAIN else json.dumps([shelf, text]))


def _hash(text: str) -> int:
    return xxhash.xxh3_64_intdigest(text.encode(errors="surrogatepass"))
