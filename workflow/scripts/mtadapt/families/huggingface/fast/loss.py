"""The output layer and the loss as one step, for only the positions that count.

It holds one matrix of logits where the plain path holds four, and under LoRA it finds the gradient
of only the new symbols' rows.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch


class OutputLayer(NamedTuple):
    bias: torch.Tensor | None
    untrainable: torch.Tensor
    """The ids that are outside the softmax."""
    first_trained_row: int
    product: Callable[[torch.Tensor, torch.Tensor], torch.Tensor]


class PieceLosses(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any,
        states: torch.Tensor,  # (pieces, width)
        weight: torch.Tensor,  # (symbols, width)
        labels: torch.Tensor,  # (pieces, 1)
        smoothing: float,
        layer: OutputLayer,
    ) -> torch.Tensor:
        logits = layer.product(states, weight.T)  # (pieces, symbols)
        context.precision, logits = logits.dtype, logits.float()
        if layer.bias is not None:
            logits += layer.bias
        share, wanted = smoothing / (len(weight) - len(layer.untrainable)), logits.gather(1, labels)
        expected = (1 - smoothing) * wanted
        if smoothing:
            expected += share * logits.index_fill_(1, layer.untrainable, 0).sum(1, keepdim=True)
        highest = logits.index_fill_(1, layer.untrainable, -torch.inf).amax(1, keepdim=True)
        totals = logits.sub_(highest).exp_().sum(1, keepdim=True)  # (pieces, 1)
        # These are the gradient of the logits, times each row's total.
        by_logits = logits.scatter_add_(1, labels, (smoothing - 1) * totals)
        if smoothing:
            by_logits.sub_(share * totals).index_fill_(1, layer.untrainable, 0)
        context.layer = layer
        context.save_for_backward(states, weight, by_logits, totals)
        return (highest + totals.log() - expected)[:, 0]

    @staticmethod
    def backward(context: Any, incoming: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        (states, weight, by_logits, totals), layer = context.saved_tensors, context.layer
        scales, first = incoming[:, None] / totals, layer.first_trained_row
        by_logits = by_logits.to(context.precision)
        by_states = layer.product(by_logits, weight.to(context.precision)) * scales
        if not context.needs_input_grad[1]:
            return by_states.to(states.dtype), None, None, None, None
        scaled = (states * scales).to(context.precision)
        by_weight = layer.product(by_logits[:, first:].T, scaled).to(weight.dtype)
        if first:
            rows = torch.arange(first, len(weight), device=weight.device)[None]
            by_weight = torch.sparse_coo_tensor(
                rows, by_weight, weight.shape, check_invariants=False
            )
        return by_states.to(states.dtype), by_weight, None, None, None
