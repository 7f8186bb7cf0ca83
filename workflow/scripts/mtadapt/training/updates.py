"""Taking updates, for every family, without waiting for the card."""

import gc
import logging
import math
from collections.abc import Iterable, Sequence
from itertools import chain, islice

import torch

from mtadapt.encoding.framing import Pair
from mtadapt.errors import UserError
from mtadapt.models.batching import by_length
from mtadapt.models.examples import Batch, Example, Shape, collate
from mtadapt.models.protocols import Learner, Worker
from mtadapt.training.capture import TURN_IT_OFF, Captured, Passes
from mtadapt.training.shapes import Shapes
from mtadapt.training.summing import GradientSum

log = logging.getLogger(__name__)

BATCHES_TO_CHOOSE_SHAPES_ON = 1000
# As shares of the plain update's. In bfloat16, a change of kernels moves the gradient by some 2%.
LOSS_TOLERANCE, GRADIENT_TOLERANCE = 0.01, 0.1

Pairs = Sequence[Pair]


class Updates:
    """Only `loss` waits for the card, so the host collates ahead while the card computes."""

    def __init__(self, learner: Learner, worker: Worker, expected: Iterable[Pairs] = ()) -> None:
        """`expected` are the first batches to come, from which the shapes are chosen."""
        self._learner, self._device = learner, learner.weights[0].device
        self._sum_gradients = GradientSum(learner.weights) if worker.count > 1 else None
        self._parts = 1
        self._totals = torch.zeros(2, device=self._device)
        self._norms = torch.zeros((), device=self._device)
        trained = [weight for weight in learner.network.parameters() if weight.requires_grad]
        self._with_gradients = list(dict.fromkeys([*trained, *learner.weights]))
        self._passes: Passes | None = None
        self._shapes: Shapes | None = None
        self.fast_parts = list(learner.fast_parts)
        if worker.pads_batches and learner.has_static_passes:
            self.fast_parts += ["few shapes", "CUDA graphs"]
            sample = islice(expected, BATCHES_TO_CHOOSE_SHAPES_ON)
            self._shapes = Shapes(Shape.of(self._examples(pairs)) for pairs in sample)
            for weight in trained:
                weight.grad = torch.zeros_like(weight)

    def collate(self, batches: Sequence[Pairs]) -> list[Batch]:
        """Prepare this worker's batches of one update, on the host."""
        parts = list(map(self._examples, batches))
        if most := self._learner.most_tokens:
            parts = _split_to(list(chain.from_iterable(parts)), most)
        if self._shapes is None:
            return list(map(collate, parts))
        return [collate(part, self._shapes.holding(Shape.of(part))) for part in parts]

    def take(self, batches: Sequence[Batch]) -> None:
        """Start one update. A worker with no batch takes part."""
        totals = self._gradients_within_memory(batches)
        if self._sum_gradients:
            self._sum_gradients()
            torch.distributed.all_reduce(totals)
        try:
            norm = self._learner.step(totals[1])
        except torch.OutOfMemoryError as error:
            raise _too_large("its optimiser") from error
        self._totals, self._norms = totals, self._norms + norm
        self._clear_gradients()

    def loss(self) -> float:
        """Wait for the last update, and give its loss in bits for each piece.

        If any update has diverged, this raises `FloatingPointError`. So call it before saving.
        """
        if not self._norms.isfinite():
            raise FloatingPointError
        return float(self._totals[0] / self._totals[1]) / math.log(2)

    def _examples(self, pairs: Pairs) -> list[Example]:
        return list(map(self._learner.example, pairs))

    def _gradients_within_memory(self, batches: Sequence[Batch]) -> torch.Tensor:
        """Halve the batches each time that the card runs out of memory."""
        while True:
            try:
                if self._shapes and batches and not self._passes:
                    self._compare_with_plain(batches)
                    self._passes = self._static_passes()
                self._learner.begin_update()
                return self._gradients(batches, self._passes or self._learner.backward)
            except torch.OutOfMemoryError as error:
                if self._parts >= max((batch.shape.rows for batch in batches), default=0):
                    raise _too_large("even one pair") from error
            # Only now has the error let go of the tensors.
            self._passes = None
            self._clear_gradients()
            gc.collect()
            torch.cuda.empty_cache()
            self._parts *= 2
            log.warning(
                f"The GPU ran out of memory, so each batch is taken in {self._parts} parts."
            )

    def _gradients(self, batches: Iterable[Batch], passes: Passes) -> torch.Tensor:
        """Add to the gradients, and return the sum of what `Learner.backward` returns."""
        totals = torch.zeros(2, device=self._device)
        for part in chain.from_iterable(batch.split(self._parts) for batch in batches):
            totals += passes(part.to(self._device))
        return totals

    def _static_passes(self) -> Passes:
        backward = self._learner.backward
        return Captured(backward) if self._device.type == "cuda" else backward

    def _compare_with_plain(self, batches: Sequence[Batch]) -> None:
        """Stop unless padding and capturing leave this update as it is, with dropout off."""
        learner, passes = self._learner, self._static_passes()
        learner.network.eval()
        if isinstance(passes, Captured):
            passes.warm_up(batches[0].split(self._parts)[0].to(self._device))
            self._clear_gradients()
        plain_loss = self._gradients(map(Batch.plain, batches), learner.backward)[0]
        gradients = [weight.grad for weight in learner.weights if weight.grad is not None]
        plain = [gradient.clone() for gradient in gradients]
        self._clear_gradients()
        loss = self._gradients(batches, passes)[0]
        size = torch.nn.utils.get_total_norm(plain)
        torch._foreach_sub_(plain, gradients)
        of_gradient = float(torch.nn.utils.get_total_norm(plain) / size)
        of_loss = float((loss / plain_loss - 1).abs())
        self._clear_gradients()
        agrees = of_loss <= LOSS_TOLERANCE and of_gradient <= GRADIENT_TOLERANCE
        # If the plain update itself diverges, that is the error to report.
        if not agrees and size.isfinite():
            raise UserError(
                f"The fast path's first update differs from the plain one: its loss by "
                f"{of_loss:.1%}, and its gradient by {of_gradient:.1%}. {TURN_IT_OFF}"
            )

    def _clear_gradients(self) -> None:
        if self._shapes:
            # A graph adds to the memory that it was captured with.
            torch._foreach_zero_([w.grad for w in self._with_gradients if w.grad is not None])
        else:
            for weight in self._with_gradients:
                weight.grad = None


def _split_to(examples: Sequence[Example], tokens: int) -> list[list[Example]]:
    """Into parts of like length, with at most this many padded tokens or with a single example."""
    parts = by_length([example.length for example in examples], tokens)
    return [[examples[row] for row in rows] for rows in parts]


def _too_large(addition: str) -> UserError:
    return UserError(
        f"The GPU cannot hold this model with {addition}. Train with "
        "`training: {lora: {rank: 16}}`, or ask for a larger card."
    )
