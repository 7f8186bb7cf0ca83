"""Which pairs each update trains on. This depends on the seed, never on the number of workers."""

import logging
from collections.abc import Sequence
from math import ceil

import numpy as np

from mtadapt.config.schema.retrieval import PrimedShare
from mtadapt.config.schema.training import Training
from mtadapt.encoding.framing import Pair
from mtadapt.encoding.mixture import Mixture
from mtadapt.encoding.pairs import NO_ROW, Ids
from mtadapt.errors import UserError
from mtadapt.models.batching import filled
from mtadapt.models.limits import MOST_TRAINING_PIECES

log = logging.getLogger(__name__)


class Batches:
    def __init__(
        self,
        mixture: Mixture,
        training: Training,
        primed_share: PrimedShare | None = None,
        epoch_parts: Sequence[int] | None = None,
    ) -> None:
        """With a `primed_share`, each update has the pairs that it would have unprimed."""
        self._mixture = mixture
        self._seed = training.seed
        self._per_update = training.batches_per_update
        examples = mixture.plain() if primed_share else np.arange(len(mixture))
        self._batches = _batch_by_length(mixture, examples, training)
        if skipped := len(examples) - sum(map(len, self._batches)):
            log.warning(
                f"{skipped:,} pairs are longer than {_longest(training)} pieces, "
                "and are not trained on"
            )
        self._priming = _Priming(mixture, training, primed_share) if primed_share else None
        self.examples = len(examples)
        self.updates_per_epoch = ceil(len(self._batches) / self._per_update)
        counted = self._batches
        if epoch_parts:
            counted = _batch_by_length(mixture, mixture.in_parts(examples, epoch_parts), training)
        by_epochs = (training.max_epochs or 0) * ceil(len(counted) / self._per_update)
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
        batches = self.rows(step, rank, workers)
        if priming := self._priming:
            batches = [part for rows in batches for part in priming.batches(rows, self._epoch)]
        return [[self._mixture[row] for row in rows] for rows in batches]


class _Priming:
    """Shows the pairs of a batch primed, plain or both."""

    def __init__(self, mixture: Mixture, training: Training, share: PrimedShare) -> None:
        self._share, self._batch_tokens = share, training.batch_tokens
        self._sizes = np.maximum(mixture.source_lengths, mixture.target_lengths)
        primed = mixture.primed_form_of(np.arange(len(mixture)))
        self._primed = np.where(self._sizes[primed] <= _longest(training), primed, NO_ROW)
        self._turns = np.random.default_rng(training.seed).random(len(mixture), np.float32)

    def batches(self, plain: Ids, epoch: int) -> list[Ids]:
        """Primes lengthen a batch, which so is cut into several that need no more memory."""
        primed = self._primed[plain]
        is_primed = primed != NO_ROW
        if self._share != "both":
            # The pairs take turns at being plain.
            is_primed &= (self._turns[plain] + epoch * (1 - self._share)) % 1 < self._share
            plain = plain[~is_primed]
        rows = np.concatenate([plain, primed[is_primed]])
        rows = rows[self._sizes[rows].argsort(kind="stable")]
        return filled(rows, self._sizes[rows], self._batch_tokens)


def _longest(training: Training) -> int:
    return min(training.batch_tokens, MOST_TRAINING_PIECES)


def _batch_by_length(mixture: Mixture, examples: Ids, training: Training) -> list[Ids]:
    longer_side = np.maximum(mixture.source_lengths, mixture.target_lengths)
    limit = _longest(training)
    rows = np.random.default_rng(training.seed).permutation(
        examples[longer_side[examples] <= limit]
    )
    if not len(rows):
        raise UserError(f"Every pair is longer than {limit} pieces. Raise `training.batch_tokens`.")
    imbalance = mixture.target_lengths - mixture.source_lengths
    rows = rows[np.lexsort((imbalance[rows], longer_side[rows]))]
    return filled(rows, longer_side[rows], training.batch_tokens)
