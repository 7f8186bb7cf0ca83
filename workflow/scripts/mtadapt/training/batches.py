"""Which pairs each update trains on. This depends on the seed, never on the number of workers."""

import logging
from collections.abc import Sequence
from math import ceil

import numpy as np

from mtadapt.config.schema.training import Training
from mtadapt.encoding.framing import Pair
from mtadapt.encoding.mixture import Mixture
from mtadapt.encoding.pairs import Ids
from mtadapt.errors import UserError
from mtadapt.models.limits import MOST_TRAINING_PIECES

log = logging.getLogger(__name__)


class Batches:
    def __init__(self, mixture: Mixture, training: Training) -> None:
        self._mixture = mixture
        self._seed = training.seed
        self._per_update = training.batches_per_update
        self._batches = _batch_by_length(mixture, training)
        self.updates_per_epoch = ceil(len(self._batches) / self._per_update)
        by_epochs = training.max_epochs and training.max_epochs * self.updates_per_epoch
        self.updates = min(training.max_updates, by_epochs or training.max_updates)
        """Unless patience runs out."""
        self._epoch = -1
        self._order: Ids = np.empty(0, np.int64)

    def rows(self, step: int, rank: int = 0, workers: int = 1) -> list[Ids]:
        """One worker's batches for a step, counted from the start of this system's training."""
        epoch, position = divmod(step, self.updates_per_epoch)
        if epoch != self._epoch:
            self._epoch = epoch
            self._order = np.random.default_rng([self._seed, epoch]).permutation(len(self._batches))
        start = position * self._per_update
        batches = [self._batches[index] for index in self._order[start : start + self._per_update]]
        if len(batches) % workers == 0:
            return batches[rank::workers]
        return [batch[rank::workers] for batch in batches if len(batch) > rank]

    def pairs(self, step: int, rank: int, workers: int) -> list[list[Pair]]:
        return [[self._mixture[row] for row in rows] for rows in self.rows(step, rank, workers)]


def by_length(lengths: Sequence[int], batch_tokens: int) -> list[Ids]:
    """Positions in `lengths`, in batches of like length. An end mark counts as a token."""
    sizes = np.array(lengths, np.int64) + 1
    order = sizes.argsort(kind="stable")
    return _filled(order, sizes[order], batch_tokens)


def _filled(rows: Ids, rising_sizes: Ids, batch_tokens: int) -> list[Ids]:
    """Each batch takes as many rows as fit, padded to its longest."""
    batches, start = [], 0
    while start < len(rows):
        sizes = rising_sizes[start : start + batch_tokens // rising_sizes[start]]
        count = max(int((np.arange(1, len(sizes) + 1) * sizes <= batch_tokens).sum()), 1)
        batches.append(rows[start : start + count])
        start += count
    return batches


def _batch_by_length(mixture: Mixture, training: Training) -> list[Ids]:
    longer_side = np.maximum(mixture.source_lengths, mixture.target_lengths)
    limit = min(training.batch_tokens, MOST_TRAINING_PIECES)
    rows = np.random.default_rng(training.seed).permutation(np.flatnonzero(longer_side <= limit))
    if not len(rows):
        raise UserError(f"Every pair is longer than {limit} pieces. Raise `training.batch_tokens`.")
    if skipped := len(mixture) - len(rows):
        log.warning(f"{skipped:,} pairs are longer than {limit} pieces, and are not trained on")
    imbalance = mixture.target_lengths - mixture.source_lengths
    rows = rows[np.lexsort((imbalance[rows], longer_side[rows]))]
    return _filled(rows, longer_side[rows], training.batch_tokens)
