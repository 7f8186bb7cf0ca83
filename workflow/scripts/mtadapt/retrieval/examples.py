"""Training examples from neighbours, in the form that `encoding.mixture` stores."""

import numpy as np

from mtadapt.encoding.pairs import NO_ROW, Ids


def plain_and_primed(rows: Ids, neighbours: Ids) -> Ids:
    """Each pair alone, and again after its neighbours if it has any."""
    plain = np.column_stack([np.full_like(neighbours, NO_ROW), rows])
    primed = np.column_stack([neighbours, rows])[neighbours[:, 0] != NO_ROW]
    return np.vstack([plain, primed])


def each_alone(neighbours: Ids) -> Ids:
    return np.extract(neighbours != NO_ROW, neighbours).reshape(-1, 1)


def rings(neighbours: Ids) -> Ids:
    """Of a query's neighbours, each primes the next and the last the first. A lone one is plain."""
    is_kept = neighbours != NO_ROW
    kept = is_kept.sum(axis=1, keepdims=True)
    before = (np.arange(neighbours.shape[1]) - 1) % kept.clip(min=1)
    primers = np.where(kept > 1, np.take_along_axis(neighbours, before, axis=1), NO_ROW)
    return np.column_stack([primers[is_kept], neighbours[is_kept]])
