"""LoRA on a transformers network, and the rate at which each weight learns."""

from typing import Any, NamedTuple

import torch
from torch.nn import Parameter

from mtadapt.config.schema.training import Training
from mtadapt.errors import UserError

# LoRA's factors need a higher rate than the matrix that they change.
LORA_DOWN_RATE, LORA_UP_RATE = 10, 20
# As in Adafactor, so that a bias of zero can move.
_LEAST_SIZE = 1e-3
_ADAPTER = "default"


class LoraLayer(NamedTuple):
    """A linear layer that computes with `frozen + up @ down`."""

    frozen: Parameter
    down: Parameter
    up: Parameter

    def trained(self, name: str, training: Training) -> dict[str, tuple[Parameter, float]]:
        """Name both factors, and give each its peak rate."""
        return {
            f"{name}.down": (self.down, rate_of(self.down, training, LORA_DOWN_RATE)),
            f"{name}.up": (self.up, rate_of(self.frozen, training, LORA_UP_RATE)),
        }


def linear_layers(network: Any) -> list[str]:
    """Name them all, but for the output layer."""
    output = network.get_output_embeddings()
    return [
        name
        for name, layer in network.named_modules()
        if isinstance(layer, torch.nn.Linear) and layer is not output
    ]


def add_lora(network: Any, rank: int, dropout: float = 0.0) -> dict[str, LoraLayer]:
    """Adapt every linear layer, and freeze all else. The factors are in float32."""
    import peft  # noqa: PLC0415

    names = linear_layers(network)
    if not names:
        raise UserError(f"A model of the kind '{network.config.model_type}' has no layer for LoRA.")
    config = peft.LoraConfig(r=rank, lora_alpha=rank, lora_dropout=dropout, target_modules=names)
    peft.inject_adapter_in_model(config, network)
    for layer in map(network.get_submodule, names):
        layer.lora_A.float()
        layer.lora_B.float()
        # Autocast would only cast the input back again.
        layer.cast_input_dtype_enabled = False
    return lora_in(network)


def lora_in(network: Any) -> dict[str, LoraLayer]:
    """Find the layers that `add_lora` has adapted, if any."""
    return {
        name: LoraLayer(
            layer.base_layer.weight, layer.lora_A[_ADAPTER].weight, layer.lora_B[_ADAPTER].weight
        )
        for name, layer in network.named_modules()
        if hasattr(layer, "lora_A")
    }


def rate_of(weight: torch.Tensor, training: Training, factor: float = 1) -> float:
    relative = training.relative_lr
    return relative * factor * size_of(weight) if relative else training.lr


def size_of(weight: torch.Tensor) -> float:
    return max(weight.detach().float().square().mean().sqrt().item(), _LEAST_SIZE)
