"""Taking an update in smaller batches, to hold less of it in memory."""

import gc
import logging
import math
from collections.abc import Sequence

import torch

from mtadapt.encoding.framing import Pair
from mtadapt.errors import UserError
from mtadapt.models.protocols import Learner

log = logging.getLogger(__name__)


def split(batch: Sequence[Pair], parts: int) -> list[Sequence[Pair]]:
    """The gradients of the parts add up to the batch's, so the update is the same."""
    return [batch[n::parts] for n in range(min(parts, len(batch)))]


def split_to(batch: Sequence[Pair], tokens: int) -> list[Sequence[Pair]]:
    """Into the fewest even parts of at most this many padded tokens, or into single pairs."""
    longest = max((len(side) + 1 for pair in batch for side in pair), default=1)
    return split(batch, math.ceil(len(batch) / max(tokens // longest, 1)))


class Splitting:
    """Halves the batches each time that a GPU runs out of memory."""

    def __init__(self) -> None:
        self._parts = 1

    def update(self, learner: Learner, batches: Sequence[Sequence[Pair]]) -> float:
        while True:
            parts = [part for batch in batches for part in split(batch, self._parts)]
            try:
                return learner.update(parts)
            except torch.OutOfMemoryError as error:
                if self._parts >= max(map(len, batches), default=0):
                    raise UserError(
                        "The GPU cannot hold this model with even one pair. Train with "
                        "`training: {lora: {rank: 16}}`, or ask for a larger card."
                    ) from error
            # Only now has the error let go of the tensors.
            gc.collect()
            torch.cuda.empty_cache()
            self._parts *= 2
            log.warning(
                f"The GPU ran out of memory, so each batch is taken in {self._parts} parts."
            )
