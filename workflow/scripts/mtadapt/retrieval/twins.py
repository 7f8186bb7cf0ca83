"""Telling which stored pairs are a query itself, and so must not be its neighbours."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.text import fingerprint

Fingerprints = NDArray[np.uint64]
"""(lines, COLUMNS): those of each line's source and target. 0 stands for none, as for a heading.

Some earlier releases stored further columns, which are not read.
"""
COLUMNS = 2


def fingerprints_of(segments: Sequence[Segment]) -> Fingerprints:
    sides = [(*(() if segment.heading else segment.texts), "", "")[:2] for segment in segments]
    return np.array([[*map(fingerprint, texts)] for texts in sides], np.uint64).reshape(-1, COLUMNS)


def are_twins(stored: Fingerprints, queries: Fingerprints) -> NDArray[np.bool_]:
    """Whether they have the same source, or the same target."""
    stored, queries = stored[..., :COLUMNS], queries[..., :COLUMNS]
    return np.asarray(((stored == queries) & (queries != 0)).any(axis=-1))
