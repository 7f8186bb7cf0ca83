"""Taking an update in smaller batches where a GPU cannot hold it whole."""

import gc
import logging
from collections.abc import Sequence

import torch

from mtadapt.encoding.framing import Pair
from mtadapt.errors import UserError
from mtadapt.models.protocols import Learner

log = logging.getLogger(__name__)


class Splitting:
    """The gradients of the parts add up to the batch's, so the update is the same."""

    def __init__(self) -> None:
        self._parts = 1

    def update(self, learner: Learner, batches: Sequence[Sequence[Pair]]) -> float:
        while True:
            parts = [batch[n :: self._parts] for batch in batches for n in range(self._parts)]
            try:
                return learner.update(list(filter(None, parts)))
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
