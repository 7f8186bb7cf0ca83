"""A few small updates of a learner's weights, which can be taken back."""

import math
import random
from collections.abc import Iterable, Sequence

import torch

from mtadapt.config.schema.training import Training
from mtadapt.encoding.framing import Pair
from mtadapt.models.examples import collate
from mtadapt.models.protocols import Learner
from mtadapt.training.adam import Adam
from mtadapt.training.lora import lora_in, rate_of

RELATIVE_RATE = 3.5e-3
"""At a step's first update, as a share of the size of each matrix, so that it suits any family."""
PAIRS_IN_AN_UPDATE = 10
# No momentum: it would spread each pair over later updates, of which a step has few.
_BETAS = (0.0, 0.98)


class Nudger:
    """Trains what a learner does, without dropout, but for any encoder and the tables of symbols.

    With its encoder left alone, a model learns as much, sooner, and forgets less. In a table,
    Adam would move the row of every symbol that a small batch lacks, which is nearly all of them.
    """

    def __init__(self, learner: Learner) -> None:
        self._learner, network = learner, learner.network
        tables = (layer for layer in network.modules() if isinstance(layer, torch.nn.Embedding))
        # An output layer of its own has a table's shape.
        shapes = {table.weight.shape for table in tables}
        for name, weight in network.named_parameters():
            if weight.shape in shapes or "encoder" in name.split("."):
                weight.requires_grad_(False)
        self._weights = [weight for weight in network.parameters() if weight.requires_grad]

    def train(self, passes: Iterable[Sequence[Pair]]) -> None:
        """Adam starts afresh and its rate falls to nothing, so the weights are all the state."""
        order = random.Random(0)
        batches = [batch for pairs in passes for batch in _batches(pairs, order)]
        training = Training(relative_lr=RELATIVE_RATE, warmup_updates=1, adam_betas=_BETAS)
        adam = Adam(self._weights, self._rates(training), training, len(batches), False)
        network = self._learner.network.eval()
        for pairs in batches:
            self._backward(pairs)
            adam.step()
            network.zero_grad()
        if not all(weight.detach().sum().isfinite() for weight in self._weights):
            raise FloatingPointError

    def weights(self) -> list[torch.Tensor]:
        """Copy them, for `restore`."""
        return [weight.detach().clone() for weight in self._weights]

    @torch.no_grad()
    def restore(self, weights: Sequence[torch.Tensor]) -> None:
        self._learner.network.zero_grad()
        for weight, earlier in zip(self._weights, weights, strict=True):
            weight.copy_(earlier)

    def _rates(self, training: Training) -> list[float]:
        rates = {weight: rate_of(weight, training) for weight in self._weights}
        for name, layer in lora_in(self._learner.network).items():
            rates.update(layer.trained(name, training).values())
        return [rates[weight] for weight in self._weights]

    def _backward(self, pairs: Sequence[Pair]) -> None:
        learner = self._learner
        batch = collate(list(map(learner.example, pairs)))
        tokens = batch.inputs.numel()
        for part in batch.split(math.ceil(tokens / (learner.most_tokens or tokens))):
            learner.backward(part.to(self._weights[0].device))


def _batches(pairs: Sequence[Pair], order: random.Random) -> list[Sequence[Pair]]:
    """Of even sizes, and each of pairs that are about as long, as padding costs time."""
    ordered = sorted(pairs, key=lambda pair: len(pair.target))
    count = math.ceil(len(pairs) / PAIRS_IN_AN_UPDATE)
    bounds = [n * len(pairs) // count for n in range(count + 1)]
    return order.sample([ordered[bounds[n] : bounds[n + 1]] for n in range(count)], count)
