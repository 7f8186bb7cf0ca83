"""An index shard: a unit-length key for each of a run of lines, and what tells duplicates."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.text import batched, fingerprint
from mtadapt.retrieval.arrays import appending_to, read_rows
from mtadapt.store.files import Json, read_manifest

KEYS, _MARKS = "keys.npy", "fingerprints.npy"
LINES_AT_ONCE = 4096

Vectors = NDArray[np.float32]


class Keys(NamedTuple):
    vectors: Vectors
    marks: NDArray[np.uint64]
    """The fingerprints of each source and target. 0 stands for none."""

    @property
    def usable(self) -> NDArray[np.intp]:
        """Headings, and lines without a letter or digit, neither prime nor are primed."""
        return np.flatnonzero(self.marks[:, 0])


def write_shard(
    folder: Path,
    segments: Iterable[Segment],
    shape: tuple[int, int],
    embed: Callable[[Sequence[str]], Vectors],
) -> Json:
    lines, width = shape
    with (
        appending_to(folder / KEYS, "<f4", shape) as add_keys,
        appending_to(folder / _MARKS, "<u8", (lines, 2)) as add_marks,
    ):
        for batch in batched(segments, LINES_AT_ONCE):
            add_keys(embed([segment.texts[0] for segment in batch]))
            add_marks(np.array(list(map(marks_of, batch)), np.uint64))
    return {"lines": lines, "width": width}


def marks_of(segment: Segment) -> list[int]:
    marks = [] if segment.heading else list(map(fingerprint, segment.texts))
    return [*marks, 0, 0][:2]


class Shard:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        manifest = read_manifest(folder / "keys.json")
        self.lines: int = manifest["lines"]
        self.width: int = manifest["width"]

    def batches(self) -> Iterator[Keys]:
        for start in range(0, self.lines, LINES_AT_ONCE):
            yield Keys(*(read_rows(self._folder / f, start, LINES_AT_ONCE) for f in (KEYS, _MARKS)))
