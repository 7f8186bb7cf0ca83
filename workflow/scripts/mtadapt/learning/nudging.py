"""A few small updates of a learner's weights, which can be taken back."""

import random
from collections.abc import Iterable, Sequence

import torch

from mtadapt.encoding.framing import Pair
from mtadapt.models.examples import collate
from mtadapt.models.protocols import Learner

RELATIVE_RATE = 3e-3
"""Each matrix's rate as a share of the size of its weights, which so suits any family."""
PAIRS_IN_AN_UPDATE = 10
# So that a bias of zero can move.
_LEAST_SIZE = 1e-3
# No momentum: it would spread each pair over later updates, of which a step has few.
_BETAS = (0.0, 0.98)


class Nudger:
    """Trains all but the tables of symbols, without dropout.

    Adam would move the row of every symbol that a small batch lacks, which is nearly all of them.
    """

    def __init__(self, learner: Learner) -> None:
        self._learner, network = learner, learner.network
        tables = {
            layer.weight.shape
            for layer in network.modules()
            if isinstance(layer, torch.nn.Embedding)
        }
        for weight in network.parameters():
            if weight.shape in tables:
                weight.requires_grad_(False)
        self._weights = [weight for weight in network.parameters() if weight.requires_grad]

    def train(self, passes: Iterable[Sequence[Pair]]) -> None:
        """Adam starts afresh, so that the weights are all the state there is to save."""
        groups = [{"params": [w], "lr": RELATIVE_RATE * _size(w)} for w in self._weights]
        adam = torch.optim.Adam(groups, betas=_BETAS, fused=True)
        learner, order = self._learner, random.Random(0)
        learner.network.eval()
        for pairs in passes:
            batches = _batches(pairs)
            order.shuffle(batches)
            for batch in batches:
                adam.zero_grad()
                learner.backward(
                    collate(list(map(learner.example, batch))).to(self._weights[0].device)
                )
                adam.step()
        adam.zero_grad()
        if not all(weight.detach().sum().isfinite() for weight in self._weights):
            raise FloatingPointError

    def weights(self) -> list[torch.Tensor]:
        """Copy them, for `restore`."""
        return [weight.detach().clone() for weight in self._weights]

    @torch.no_grad()
    def restore(self, weights: Sequence[torch.Tensor]) -> None:
        for weight, earlier in zip(self._weights, weights, strict=True):
            weight.copy_(earlier)


def _batches(pairs: Sequence[Pair]) -> list[Sequence[Pair]]:
    """Of even sizes, and each of pairs that are about as long, as padding costs time."""
    ordered = sorted(pairs, key=lambda pair: len(pair.target))
    count = -(-len(pairs) // PAIRS_IN_AN_UPDATE)
    return [ordered[n * len(pairs) // count : (n + 1) * len(pairs) // count] for n in range(count)]


def _size(weight: torch.Tensor) -> float:
    return max(float(weight.detach().norm()) / weight.numel() ** 0.5, _LEAST_SIZE)
