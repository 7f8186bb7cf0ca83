"""Telling which stored pairs are a query itself, and so must not be its neighbours."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.text import fingerprint, first_fingerprint

Fingerprints = NDArray[np.uint64]
"""For each line, those of its source and target, then both as the first release made them.

That release stored only the last two. 0 stands for none, as for a heading. All four must stay:
a stored search is reused only if its index comes out byte for byte the same.
"""
COLUMNS = 4


def fingerprints_of(segments: Sequence[Segment]) -> Fingerprints:
    sides = [(*(() if segment.heading else segment.texts), "", "")[:2] for segment in segments]
    rows = [[*map(fingerprint, texts), *map(first_fingerprint, texts)] for texts in sides]
    return np.array(rows, np.uint64).reshape(-1, COLUMNS)


def are_twins(stored: Fingerprints, queries: Fingerprints) -> NDArray[np.bool_]:
    """Whether they have the same source, or the same target."""
    sides = slice(2) if stored.shape[-1] == queries.shape[-1] else slice(-2, None)
    stored, queries = stored[..., sides], queries[..., sides]
    return np.asarray(((stored == queries) & (queries != 0)).any(axis=-1))
