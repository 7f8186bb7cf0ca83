"""Which pairs each update trains on. This depends on the seed, never on the number of workers."""

import logging
from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
import torch

from mtadapt.encoding.mixture import Mixture
from mtadapt.encoding.pairs import Ids, Pair
from mtadapt.encoding.symbols import EOS, PAD
from mtadapt.errors import UserError
from mtadapt.nmt.compat import fairseq
from mtadapt.nmt.settings import MOST_TRAINING_PIECES, Training

log = logging.getLogger(__name__)

Sample = dict[str, Any]


class Batches:
    def __init__(self, mixture: Mixture, training: Training) -> None:
        self._mixture = mixture
        self._seed = training.seed
        self._per_update = training.batches_per_update
        self._batches = _batch_by_length(mixture, training)
        self.updates_per_epoch = ceil(len(self._batches) / self._per_update)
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

    def samples(self, step: int, rank: int, workers: int) -> list[Sample]:
        # Given an empty sample, fairseq runs a dummy batch and discards its gradient.
        return [self.collate(rows) for rows in self.rows(step, rank, workers)] or [{}]

    def collate(self, rows: Ids) -> Sample:
        return collate([self._mixture[row] for row in rows])


def collate(pairs: Sequence[Pair]) -> Sample:
    """Both sides of each pair end with EOS."""
    sources, targets = zip(*pairs, strict=True)
    target = padded(targets)
    shifted = target.roll(1, dims=1)
    shifted[shifted == EOS] = PAD
    shifted[:, 0] = EOS
    return {
        "id": torch.arange(len(pairs)),
        "nsentences": len(pairs),
        "ntokens": sum(map(len, targets)),
        "net_input": {**encoder_input(sources), "prev_output_tokens": shifted},
        "target": target,
    }


def by_length(lengths: Sequence[int], batch_tokens: int) -> list[Ids]:
    """Positions in `lengths`, in batches of like length."""
    sizes = np.array(lengths, np.int64)
    order = sizes.argsort(kind="stable")
    return list(
        fairseq.data.data_utils.batch_by_size(
            order, None, num_tokens_vec=sizes[order], max_tokens=batch_tokens
        )
    )


def encoder_input(sources: Sequence[Sequence[int]]) -> dict[str, torch.Tensor]:
    return {"src_tokens": padded(sources), "src_lengths": torch.tensor(list(map(len, sources)))}


def padded(sentences: Sequence[Sequence[int]]) -> torch.Tensor:
    table = np.full((len(sentences), max(map(len, sentences))), PAD, np.int64)
    for row, sentence in zip(table, sentences, strict=True):
        row[: len(sentence)] = sentence
    return torch.from_numpy(table)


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
    return list(
        fairseq.data.data_utils.batch_by_size(
            rows, None, num_tokens_vec=longer_side[rows], max_tokens=training.batch_tokens
        )
    )
