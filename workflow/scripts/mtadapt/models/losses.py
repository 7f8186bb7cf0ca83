"""Scoring pairs with a network in torch, from the loss that also trains it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

from mtadapt.device import Device
from mtadapt.encoding.framing import Pair
from mtadapt.encoding.pairs import Ids
from mtadapt.models.batching import by_length
from mtadapt.models.examples import Batch, Example, collate
from mtadapt.models.protocols import Floats
from mtadapt.models.torch_device import precision_of


def bfloat16_or_float32(device: Device) -> torch.dtype:
    """Choose the type to train in. Many pretrained models overflow in float16, T5 among them."""
    return torch.bfloat16 if precision_of(device) is torch.bfloat16 else torch.float32


class ModelWithLoss(ABC):
    """Is a `Model`, given how its network reads a pair and what that costs."""

    network: Any
    device: torch.device
    batch_tokens: int

    @abstractmethod
    def example(self, pair: Pair) -> Example: ...

    @abstractmethod
    def losses(self, batch: Batch, smoothing: float = 0.0) -> tuple[torch.Tensor, torch.Tensor]:
        """Give each row's loss in nats, and its number of pieces."""

    def log_probabilities(self, pairs: Sequence[Pair]) -> Floats:
        means = np.empty(len(pairs), np.float32)
        for rows, losses, pieces in self._scored(pairs):
            means[rows] = (-losses / pieces).cpu().numpy()
        return means

    def bits_a_piece(self, pairs: Sequence[Pair]) -> float:
        _, losses, pieces = zip(*self._scored(pairs), strict=True)
        return float(torch.cat(losses).sum() / torch.cat(pieces).sum()) / math.log(2)

    def example_to_score(self, pair: Pair) -> Example:
        """Unlike a pair to train on, this one may be of any length."""
        return self.example(pair)

    @torch.no_grad()
    def _scored(self, pairs: Sequence[Pair]) -> Iterator[tuple[Ids, torch.Tensor, torch.Tensor]]:
        self.network.eval()
        examples = list(map(self.example_to_score, pairs))
        for rows in by_length([example.length for example in examples], self.batch_tokens):
            batch = collate([examples[row] for row in rows])
            yield rows, *self.losses(batch.to(self.device))
