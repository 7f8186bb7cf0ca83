"""An index shard: the embeddings of a run of lines, and the fingerprints that tell duplicates."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.arrays import appending_to, mapped, read_rows
from mtadapt.corpora.corpus import Segment
from mtadapt.encoding.framing import Framing
from mtadapt.encoding.tags import Tagging
from mtadapt.models.limits import MOST_SOURCE_PIECES
from mtadapt.models.protocols import Encoder, Floats
from mtadapt.retrieval.twins import COLUMNS, Fingerprints, fingerprints_of
from mtadapt.store.files import Json, read_manifest

_FILES = ("keys.npy", "fingerprints.npy")
LINES_AT_ONCE = 4096


class Embeddings(NamedTuple):
    vectors: Floats  # (lines, width)
    fingerprints: Fingerprints

    @property
    def usable(self) -> NDArray[np.intp]:
        """Headings, and lines without a letter or digit, neither prime nor are primed."""
        return np.flatnonzero(self.fingerprints[:, 0])


@dataclass(frozen=True)
class Embedder:
    encoder: Encoder
    framing: Framing
    tags: tuple[int, ...]
    """The slots that lead every line."""

    def embed(self, segments: Sequence[Segment]) -> Embeddings:
        encoded, tagging = self.framing.encode([s.texts[0] for s in segments]), Tagging(self.tags)
        sources = [self.framing.source(ids[:MOST_SOURCE_PIECES], tagging) for ids in encoded]
        tags = len(self.framing.source([], tagging))
        return Embeddings(self.encoder.embed(sources, tags), fingerprints_of(segments))


def write_index_shard(folder: Path, batches: Iterable[Embeddings], lines: int, width: int) -> Json:
    with (
        appending_to(folder / _FILES[0], "<f4", (lines, width)) as add_vectors,
        appending_to(folder / _FILES[1], "<u8", (lines, COLUMNS)) as add_fingerprints,
    ):
        for batch in batches:
            add_vectors(batch.vectors)
            add_fingerprints(batch.fingerprints)
    return {"lines": lines, "width": width}


class IndexShard:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        manifest = read_manifest(folder / "keys.json")
        self.lines: int = manifest["lines"]
        self.width: int = manifest["width"]

    def mapped(self) -> Embeddings:
        """Nothing is read until it is needed."""
        return Embeddings(*(mapped(self._folder / f) for f in _FILES))

    def batches(self) -> Iterator[Embeddings]:
        for start in range(0, self.lines, LINES_AT_ONCE):
            yield Embeddings(*(read_rows(self._folder / f, start, LINES_AT_ONCE) for f in _FILES))
