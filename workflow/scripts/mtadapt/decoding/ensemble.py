"""Several models as one `Decoder`, whose probabilities are the mean of theirs."""

from collections.abc import Collection, Sequence

import torch
from torch import Tensor

from mtadapt.models.search import Decoder, Stepper


class Ensemble:
    def __init__(self, members: Sequence[Decoder]) -> None:
        self._members, first = members, members[0]
        self.name, self.device, self.batch_tokens = first.name, first.device, first.batch_tokens
        self.unwritten: Collection[int] = set(first.unwritten).intersection(
            *(member.unwritten for member in members)
        )

    def start(self, sources: Sequence[Sequence[int]], beam: int) -> Stepper:
        return _MeanStepper([member.start(sources, beam) for member in self._members])


class _MeanStepper:
    def __init__(self, steppers: Sequence[Stepper]) -> None:
        self._steppers = steppers

    def step(self, written: Tensor) -> Tensor:
        total = self._steppers[0].step(written).softmax(-1)  # (rows, symbols)
        for stepper in self._steppers[1:]:
            total += stepper.step(written).softmax(-1)
        # An end mark may be unlikely at the limit, but must stay possible.
        return total.clamp_(min=torch.finfo(total.dtype).tiny).log_()

    def reorder(self, rows: Tensor) -> None:
        for stepper in self._steppers:
            stepper.reorder(rows)
