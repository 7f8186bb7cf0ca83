"""Which of a network's weights are trained, in full or through LoRA, and at what rates."""

from dataclasses import replace
from typing import Any

import torch

from mtadapt.config.schema.training import Training
from mtadapt.families.huggingface.checkpoints import Checkpoint, Weights

# Shares of the embeddings' size. New rows have all to learn, from the few updates that hold them.
NEW_ROWS_RATE = 1e-2
# LoRA's factors need a higher rate than the matrix that they change.
LORA_DOWN_RATE, LORA_UP_RATE = 10, 20
# As in Adafactor, so that a bias of zero can move.
_LEAST_SIZE = 1e-3
_ADAPTER = "default"


class TrainedWeights:
    def __init__(self, network: Any, start: Checkpoint, training: Training) -> None:
        self.network, self._start, self._training = network, start, training
        self._whole = {n: weight for n, weight in network.named_parameters() if n in start.weights}
        self.linear_layers = [
            name
            for name, layer in network.named_modules()
            if isinstance(layer, torch.nn.Linear) and layer is not network.get_output_embeddings()
        ]
        lora = training.lora
        self._adapted = _add_lora(network, self.linear_layers, lora.rank) if lora else {}
        self.first_trained_row = start.original if lora else 0
        self.parameters: dict[str, torch.nn.Parameter] = {}
        self.rates: dict[str, float] = {}
        self._table_parts: dict[str, tuple[torch.nn.Parameter, slice]] = {}
        for name, weight in self._whole.items():
            if name in start.tables:
                self._add_table(name, weight.requires_grad_())
            elif weight.requires_grad:
                self._add(name, weight, self._rate(weight))
        for name, layer in self._adapted.items():
            down, up = layer.lora_A[_ADAPTER].weight, layer.lora_B[_ADAPTER].weight
            self._add(f"{name}.down", down, self._rate(down, LORA_DOWN_RATE))
            self._add(f"{name}.up", up, self._rate(layer.base_layer.weight, LORA_UP_RATE))

    def collect_gradients(self) -> None:
        """Hand each table's gradient so far to its parts."""
        for name, (table, rows) in self._table_parts.items():
            if table.grad is not None:
                self.parameters[name].grad = _rows(table.grad, rows)

    def state(self) -> Weights:
        return {
            name: weight.detach().to("cpu", copy=name in self._table_parts)
            for name, weight in self.parameters.items()
        }

    @torch.no_grad()
    def load(self, state: Weights) -> None:
        for name, weight in self.parameters.items():
            weight.copy_(state[name])

    @torch.no_grad()
    def merged(self) -> Checkpoint:
        weights = {name: weight.detach() for name, weight in self._whole.items()}
        for name, layer in self._adapted.items():
            weights[f"{name}.weight"] = layer.get_delta_weight(_ADAPTER).add_(
                weights[f"{name}.weight"]
            )
        on_cpu = {name: weight.cpu() for name, weight in weights.items()}
        return replace(self._start, weights=self._start.weights | on_cpu)

    def _add_table(self, name: str, table: torch.nn.Parameter) -> None:
        """Its old and its new rows are views, so that each has a rate of its own."""
        old, new = slice(self._start.original), slice(self._start.original, None)
        parts = {f"{name}.new": (new, NEW_ROWS_RATE * _size(table[old]))}
        if not self._adapted:
            parts[name] = (old, self._rate(table[old]))
        for part, (rows, rate) in parts.items():
            self._table_parts[part] = (table, rows)
            self._add(part, torch.nn.Parameter(table.data[rows]), rate)

    def _add(self, name: str, weight: torch.nn.Parameter, rate: float) -> None:
        self.parameters[name], self.rates[name] = weight, rate

    def _rate(self, weight: torch.Tensor, factor: float = 1) -> float:
        relative = self._training.relative_lr
        return relative * factor * _size(weight) if relative else self._training.lr


def _rows(gradient: torch.Tensor, rows: slice) -> torch.Tensor:
    if not gradient.is_sparse:
        return gradient[rows]
    first, end, _ = rows.indices(len(gradient))
    return gradient.narrow_copy(0, first, end - first).to_dense()


def _size(weight: torch.Tensor) -> float:
    return max(weight.detach().square().mean().sqrt().item(), _LEAST_SIZE)


def _add_lora(network: Any, names: list[str], rank: int) -> dict[str, Any]:
    """It freezes all else."""
    import peft  # noqa: PLC0415

    config = peft.LoraConfig(r=rank, lora_alpha=rank, target_modules=names)
    peft.inject_adapter_in_model(config, network)
    return {name: network.get_submodule(name) for name in names}
