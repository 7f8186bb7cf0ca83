"""A system's training data: examples that name rows of encoded corpora.

An example is a line of row numbers: any neighbours that prime it, then the pair itself.
"""

import os
from collections.abc import Sequence
from dataclasses import asdict
from itertools import accumulate
from math import ceil
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.arrays import save_array
from mtadapt.corpora.seen import Seen
from mtadapt.corpora.text import fingerprint, first_fingerprint
from mtadapt.encoding.binary import EncodedCorpus
from mtadapt.encoding.framing import Framing, Pair
from mtadapt.encoding.pairs import NO_ROW, Ids, Pairs
from mtadapt.encoding.tags import Tagging
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.store.files import Json, read_manifest

EXAMPLES = "examples.npy"
_SOURCES = "sources.npy"
ROWS_AT_ONCE = 100_000


def distinct_rows(parts: Sequence[Path], source: str, target: str) -> Ids:
    """Leave out pairs that an earlier part has."""
    seen = Seen()
    kept = []
    for part in map(EncodedCorpus, parts):
        for rows in _slices(part.lines):
            pairs = _pair_hashes(part, source, target, rows)
            kept.append(part["headings"][rows] | (pairs == 0) | ~seen.holds(pairs))
        for rows in _slices(part.lines):
            seen.add(_pair_hashes(part, source, target, rows))
    del seen
    return np.flatnonzero(np.concatenate(kept))


def weighted(rows: Ids, parts: Sequence[Path], weights: Sequence[float]) -> Ids:
    """A weight of 2.5 takes each row of its part twice, and a fixed half of them once more."""
    ends = list(accumulate(EncodedCorpus(part).lines for part in parts))
    taken = []
    for part_rows, weight in zip(
        np.split(rows, rows.searchsorted(ends[:-1])), weights, strict=True
    ):
        times, more = divmod(ceil(round(weight * len(part_rows), 6)), len(part_rows) or 1)
        taken += [np.tile(part_rows, times), np.random.default_rng(0).permutation(part_rows)[:more]]
    return np.sort(np.concatenate(taken))


def _pair_hashes(part: EncodedCorpus, source: str, target: str, rows: slice) -> NDArray[np.uint64]:
    sources, targets = (part[f"fingerprints.{lang}"][rows] for lang in (source, target))
    return np.asarray(sources * np.uint64(0x9E3779B97F4A7C15) + targets, np.uint64)


def _slices(length: int) -> list[slice]:
    return [slice(start, start + ROWS_AT_ONCE) for start in range(0, length, ROWS_AT_ONCE)]


def write_mixture(
    folder: Path,
    examples: Ids,
    parts: Sequence[Path],
    taggings: Sequence[Tagging],
    langs: Sequence[str],
) -> Json:
    """Return the manifest's content."""
    save_array(folder / EXAMPLES, examples)
    save_array(folder / _SOURCES, _source_fingerprints(examples, parts, langs[0]))
    described = [
        {"encoded": os.path.relpath(part, folder), "tagging": asdict(tagging)}
        for part, tagging in zip(parts, taggings, strict=True)
    ]
    return {"langs": langs, "lines": len(examples), "parts": described}


def _source_fingerprints(examples: Ids, parts: Sequence[Path], lang: str) -> NDArray[np.uint64]:
    seen, start = Seen(), 0
    for part in map(EncodedCorpus, parts):
        for some in _slices(len(examples)):
            rows = examples[some].ravel() - start
            seen.add(part[f"fingerprints.{lang}"][rows[(rows >= 0) & (rows < part.lines)]])
        start += part.lines
    return seen.in_order()


def parts_of(folder: Path) -> tuple[list[Path], list[Tagging]]:
    """A stored mixture's encoded corpora, and their taggings."""
    parts = read_manifest(folder / "mixture.json")["parts"]
    taggings = [Tagging(tuple(p["tagging"]["lead"]), p["tagging"]["sections"]) for p in parts]
    return [folder / part["encoded"] for part in parts], taggings


def among_sources(folder: Path, sentences: Sequence[str]) -> NDArray[np.bool_]:
    """Tell which of these are a source sentence of the mixture."""
    sources, parts = np.load(folder / _SOURCES, mmap_mode="r"), parts_of(folder)[0]
    found = np.zeros(len(sentences), bool)
    for is_first in {EncodedCorpus(part).has_first_fingerprints for part in parts}:
        wanted = np.fromiter(map(first_fingerprint if is_first else fingerprint, sentences), "u8")
        nearest = np.searchsorted(sources, wanted).clip(max=len(sources) - 1)
        found |= (sources[nearest] == wanted) & (wanted != 0)
    return found


class Mixture:
    """Pairs of id lists. Each source sentence follows its tags."""

    def __init__(self, folder: Path, vocabulary: Vocabulary) -> None:
        langs = read_manifest(folder / "mixture.json")["langs"]
        self._pairs = Pairs(*parts_of(folder), Framing(vocabulary, langs))
        self._examples: Ids = np.load(folder / EXAMPLES)
        # A separator or an end mark follows each sentence.
        self.source_lengths, self.target_lengths = (
            (lengths[self._examples] + 1).sum(axis=1, where=self._examples != NO_ROW)
            for lengths in self._pairs.lengths()
        )

    def __len__(self) -> int:
        return len(self._examples)

    def plain(self) -> Ids:
        """The examples without a neighbour."""
        return np.flatnonzero((self._examples[:, :-1] == NO_ROW).all(axis=1))

    def primed_form_of(self, plain: Ids) -> Ids:
        """For each of these examples, the one with the same pair after its neighbours, if any."""
        primed = np.flatnonzero(self._examples[:, 0] != NO_ROW)
        by_row = np.full(self._examples[:, -1].max() + 1, NO_ROW)
        by_row[self._examples[primed, -1]] = primed
        return np.asarray(by_row[self._examples[plain, -1]])

    def in_parts(self, examples: Ids, parts: Sequence[int]) -> Ids:
        """Those whose pair is from one of these corpora."""
        return examples[np.isin(self._pairs.part_of(self._examples[examples, -1]), parts)]

    def __getitem__(self, index: int) -> Pair:
        *neighbours, row = self._examples[index].tolist()
        pair = self._pairs[row]
        return pair.after(self._pairs.prime(neighbours)) if neighbours else pair
