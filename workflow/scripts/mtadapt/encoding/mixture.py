"""A system's training data: chosen rows of encoded corpora, tagged as they are read."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mtadapt.encoding.binary import EncodedCorpus
from mtadapt.encoding.subwords import EOS, Subwords
from mtadapt.encoding.tags import SECTIONS, Tagging
from mtadapt.store.files import Json, atomic_path, read_manifest

Ids = NDArray[np.int64]


def assemble(parts: Sequence[Path], source: str, target: str, folder: Path) -> list[int]:
    """Choose each part's rows, leaving out pairs that an earlier part has. Return their counts."""
    pairs_seen = sources_seen = np.empty(0, np.uint64)
    counts = []
    for number, part in enumerate(map(EncodedCorpus, parts)):
        sources = part[f"fingerprints.{source}"]
        pairs = sources * np.uint64(0x9E3779B97F4A7C15) + part[f"fingerprints.{target}"]
        rows = np.flatnonzero(part["headings"] | (pairs == 0) | ~np.isin(pairs, pairs_seen))
        _save(folder / f"rows.{number}.npy", rows)
        counts.append(len(rows))
        pairs_seen = np.union1d(pairs_seen, pairs)
        sources_seen = np.union1d(sources_seen, sources)
    _save(folder / "sources.npy", sources_seen)
    return counts


def _save(path: Path, array: NDArray[np.generic]) -> None:
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        np.save(file, array)


def describe_parts(parts: Sequence[Path], taggings: Sequence[Json], folder: Path) -> list[Json]:
    return [
        {"encoded": os.path.relpath(part, folder), "tagging": tagging}
        for part, tagging in zip(parts, taggings, strict=True)
    ]


def among_sources(folder: Path, fingerprints: Sequence[int]) -> NDArray[np.bool_]:
    """Tell which fingerprints are those of a source sentence of the mixture."""
    sources = np.load(folder / "sources.npy", mmap_mode="r")
    wanted = np.array(fingerprints, np.uint64)
    nearest = np.searchsorted(sources, wanted).clip(max=len(sources) - 1)
    return np.asarray(sources[nearest] == wanted)


class _Side:
    def __init__(self, corpus: EncodedCorpus, lang: str) -> None:
        self.lengths = corpus[f"lengths.{lang}"]
        self._ids = corpus[f"ids.{lang}"]
        self._ends = np.cumsum(self.lengths, dtype=np.int64)

    def __getitem__(self, row: int) -> list[int]:
        end = self._ends[row]
        return list(self._ids[end - self.lengths[row] : end].tolist())


class _Part:
    def __init__(self, corpus: EncodedCorpus, langs: list[str], tags: list[list[int]]) -> None:
        self.source, self.target = (_Side(corpus, lang) for lang in langs)
        self.sections = corpus["sections"]
        self.tags_by_section = tags


class Mixture:
    """Pairs of id lists. Sources start with their tags, and both sides end with EOS."""

    def __init__(self, folder: Path, subwords: Subwords) -> None:
        manifest = read_manifest(folder / "mixture.json")
        self._parts, rows, source_lengths, target_lengths = [], [], [], []
        for number, entry in enumerate(manifest["parts"]):
            tagging = Tagging(**entry["tagging"])
            tags = [subwords.slot_ids(tagging.slots(section)) for section in SECTIONS]
            part = _Part(EncodedCorpus(folder / entry["encoded"]), manifest["langs"], tags)
            self._parts.append(part)
            rows.append(np.load(folder / f"rows.{number}.npy"))
            source_lengths.append(part.source.lengths[rows[-1]] + len(tags[0]) + 1)
            target_lengths.append(part.target.lengths[rows[-1]] + 1)
        self._rows = np.concatenate(rows)
        self._part_of = np.repeat(np.arange(len(rows), dtype=np.int16), list(map(len, rows)))
        self.source_lengths: Ids = np.concatenate(source_lengths).astype(np.int64)
        self.target_lengths: Ids = np.concatenate(target_lengths).astype(np.int64)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: int) -> tuple[list[int], list[int]]:
        part, row = self._parts[self._part_of[index]], self._rows[index]
        tags = part.tags_by_section[part.sections[row]]
        return [*tags, *part.source[row], EOS], [*part.target[row], EOS]
