"""Which of a network's weights are trained, in full or through LoRA, and at what rates."""

from dataclasses import replace
from typing import Any

import torch

from mtadapt.config.schema.training import Training
from mtadapt.families.huggingface.checkpoints import Checkpoint
from mtadapt.training.lora import add_lora, linear_layers, rate_of, size_of

# Shares of the embeddings' size. New rows have all to learn, from the few updates that hold them.
NEW_ROWS_RATE = 1e-2


class TrainedWeights:
    def __init__(self, network: Any, start: Checkpoint, training: Training) -> None:
        self.network, self._start, self._training = network, start, training
        self._whole = {n: weight for n, weight in network.named_parameters() if n in start.weights}
        self.linear_layers = linear_layers(network)
        lora = training.lora
        self._adapted = add_lora(network, lora.rank) if lora else {}
        self.first_trained_row = start.original if lora else 0
        self.parameters: dict[str, torch.nn.Parameter] = {}
        self.rates: dict[str, float] = {}
        self._table_parts: dict[str, tuple[torch.nn.Parameter, slice]] = {}
        for name, weight in self._whole.items():
            if name in start.tables:
                self._add_table(name, weight.requires_grad_())
            elif weight.requires_grad:
                self._add(name, weight, rate_of(weight, training))
        for name, layer in self._adapted.items():
            for part, (weight, rate) in layer.trained(name, training).items():
                self._add(part, weight, rate)

    def collect_gradients(self) -> None:
        """Hand each table's gradient so far to its parts."""
        for name, (table, rows) in self._table_parts.items():
            if table.grad is not None:
                self.parameters[name].grad = _rows(table.grad, rows)

    @torch.no_grad()
    def merged(self) -> Checkpoint:
        weights = {name: weight.detach() for name, weight in self._whole.items()}
        for name, layer in self._adapted.items():
            weights[f"{name}.weight"] = (layer.up @ layer.down).add_(layer.frozen)
        on_cpu = {name: weight.cpu() for name, weight in weights.items()}
        return replace(self._start, weights=self._start.weights | on_cpu)

    def _add_table(self, name: str, table: torch.nn.Parameter) -> None:
        """Its old and its new rows are views, so that each has a rate of its own."""
        old, new = slice(self._start.original), slice(self._start.original, None)
        parts = {f"{name}.new": (new, NEW_ROWS_RATE * size_of(table[old]))}
        if not self._adapted:
            parts[name] = (old, rate_of(table[old], self._training))
        for part, (rows, rate) in parts.items():
            self._table_parts[part] = (table, rows)
            self._add(part, torch.nn.Parameter(table.data[rows]), rate)

    def _add(self, name: str, weight: torch.nn.Parameter, rate: float) -> None:
        self.parameters[name], self.rates[name] = weight, rate


def _rows(gradient: torch.Tensor, rows: slice) -> torch.Tensor:
    if not gradient.is_sparse:
        return gradient[rows]
    first, end, _ = rows.indices(len(gradient))
    return gradient.narrow_copy(0, first, end - first).to_dense()
