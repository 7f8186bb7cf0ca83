"""How likely a model finds given translations."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from mtadapt.encoding.pairs import Ids, Pair
from mtadapt.encoding.symbols import EOS, PAD
from mtadapt.nmt.batches import Sample, by_length, collate
from mtadapt.nmt.compat import fairseq
from mtadapt.nmt.settings import MOST_TRAINING_PIECES

BATCH_TOKENS = 2048


@torch.no_grad()
def mean_log_probabilities(model: Any, pairs: Sequence[Pair]) -> NDArray[np.float32]:
    """For each pair, over its target's pieces and EOS."""
    means = np.empty(len(pairs), np.float32)
    for rows, sample in _samples(model, pairs):
        logits, _ = model(**sample["net_input"])
        target = sample["target"]
        losses = torch.nn.functional.cross_entropy(
            logits.flatten(0, 1), target.flatten(), ignore_index=PAD, reduction="none"
        )
        means[rows] = (-losses.view_as(target).sum(1) / target.ne(PAD).sum(1)).cpu().numpy()
    return means


@torch.no_grad()
def loss_in_bits(model: Any, criterion: Any, pairs: Sequence[Pair]) -> float:
    """The training loss for each target piece, as fairseq reports it on a dev set."""
    totals = [criterion(model, sample)[:2] for _, sample in _samples(model, pairs)]
    losses, pieces = zip(*totals, strict=True)
    return float(sum(losses) / sum(pieces)) / math.log(2)


def _samples(model: Any, pairs: Sequence[Pair]) -> Iterator[tuple[Ids, Sample]]:
    """The pairs come without EOS. A side that is too long to train on is cut."""
    model.eval()
    ended = [Pair(*([*ids[: MOST_TRAINING_PIECES - 1], EOS] for ids in pair)) for pair in pairs]
    device = next(model.parameters()).device
    for rows in by_length([max(map(len, pair)) for pair in ended], BATCH_TOKENS):
        sample = collate([ended[row] for row in rows])
        yield rows, fairseq.utils.apply_to_sample(lambda tensor: tensor.to(device), sample)
