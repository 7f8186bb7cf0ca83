"""Summing the workers' gradients, with torch's `DistributedDataParallel`.

It does so after an update's passes and not during them, as those may be captured, or be repeated
by one worker alone when its card runs out of memory.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch.distributed import GradBucket  # type: ignore[attr-defined]
from torch.nn import Parameter
from torch.nn.parallel import DistributedDataParallel


class GradientSum:
    def __init__(self, weights: Sequence[Parameter]) -> None:
        """Every worker's weights become the first one's."""
        self._weights, self._aliases = weights, _Aliases(weights)
        self._parallel = DistributedDataParallel(self._aliases)
        self._parallel.register_comm_hook(None, _sum)

    def __call__(self) -> None:
        for weight, alias in zip(self._weights, self._aliases.weights, strict=True):
            if weight.grad is None:
                weight.grad = torch.zeros_like(weight)
            alias.grad = weight.grad
        self._parallel().backward()
        self._aliases.zero_grad()


class _Aliases(torch.nn.Module):
    """Shares the weights' memory, so that the passes themselves meet none of torch's hooks."""

    def __init__(self, weights: Sequence[Parameter]) -> None:
        super().__init__()
        self.weights = torch.nn.ParameterList(Parameter(weight.data) for weight in weights)

    def forward(self) -> torch.Tensor:
        result: torch.Tensor = _Ready.apply(*self.weights)  # type: ignore[no-untyped-call]
        return result


class _Ready(torch.autograd.Function):
    """Its backward pass adds nothing, and so only tells torch that each gradient is complete."""

    @staticmethod
    def forward(context: Any, *weights: torch.Tensor) -> torch.Tensor:
        context.count = len(weights)
        return weights[0].new_zeros(())

    @staticmethod
    def backward(context: Any, *_: torch.Tensor) -> tuple[None, ...]:
        return (None,) * int(context.count)


def _sum(_: object, bucket: GradBucket) -> torch.futures.Future[torch.Tensor]:
    """By itself torch takes the mean, though workers may have unequal shares of an update."""
    work = torch.distributed.all_reduce(bucket.buffer(), async_op=True)
    future: torch.futures.Future[torch.Tensor] = work.get_future().then(
        lambda done: done.value()[0]
    )
    return future
