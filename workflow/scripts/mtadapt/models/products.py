"""Linear layers whose float32 products NumPy computes.

torch's matrix library, Intel's MKL, is up to a third slower than NumPy's on AMD's CPUs.
"""

from functools import partial
from typing import Any

import torch

FAST_PART = "NumPy's matrix products"


def use_numpy_products(network: torch.nn.Module) -> None:
    for layer in network.modules():
        if type(layer) is torch.nn.Linear:
            layer.forward = partial(_linear, layer)  # type: ignore[method-assign]


def _linear(layer: torch.nn.Linear, inputs: torch.Tensor) -> torch.Tensor:
    outputs: torch.Tensor = _Product.apply(inputs.flatten(0, -2), layer.weight)  # type: ignore[no-untyped-call]
    outputs = outputs.view(*inputs.shape[:-1], layer.out_features)
    return outputs if layer.bias is None else outputs + layer.bias


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
        context.save_for_backward(inputs if weight.requires_grad else None, weight)
        return numpy_product(inputs, weight.T)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        inputs, weight = context.saved_tensors
        of_inputs, of_weight = context.needs_input_grad
        return (
            numpy_product(gradient, weight) if of_inputs else None,
            numpy_product(gradient.T, inputs) if of_weight else None,
        )


def numpy_product(left: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    return torch.from_numpy(left.detach().numpy() @ right.detach().numpy())
