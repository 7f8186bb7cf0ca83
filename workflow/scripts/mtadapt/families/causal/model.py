"""A base with its adapter, as a `Model`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any, cast

import torch
from torch.nn.functional import cross_entropy

from mtadapt.device import Device
from mtadapt.encoding.framing import Pair
from mtadapt.encoding.subwords.chat import FIRST_ROW, ChatPieces
from mtadapt.families.causal.adapters import Adapter
from mtadapt.families.causal.base import Base
from mtadapt.families.causal.conversion import converted_spec
from mtadapt.models.examples import NO_LOSS, Batch, Example
from mtadapt.models.losses import ModelWithLoss, bfloat16_or_float32
from mtadapt.models.memory import require_memory_for_float32
from mtadapt.models.torch_device import computing_in
from mtadapt.training.lora import LoraLayer, add_lora

BATCH_TOKENS = {"cpu": 1024, "cuda": 2048}
_IN_16_BITS = "Set `resources: {mixed_precision: true}` and `decode: {precision: bfloat16}`."


class CausalModel(ModelWithLoss):
    """Its weights are read only when it computes, so counting or resuming takes little memory."""

    def __init__(self, base: Base, adapter: Adapter, device: Device) -> None:
        self.base, self._adapter, self.parameters = base, adapter, base.parameters
        self.device, self.batch_tokens = torch.device(device.torch_name), BATCH_TOKENS[device.kind]
        self.chat = cast(ChatPieces, base.framing.vocabulary[base.langs[0]].chat)
        self.lora: dict[str, LoraLayer] = {}
        self._usual_dtype = bfloat16_or_float32(device)
        self._is_trained = False
        self._dtype: torch.dtype | None = None

    @cached_property
    def network(self) -> Any:
        return self._with_lora(self._adapter.rank)

    def make_trainable(self, rank: int, dropout: float) -> None:
        """An adapter of a lower rank grows to this one."""
        self.network = self._with_lora(max(rank, self._adapter.rank), dropout)
        self._is_trained = True
        if self.device.type != "cpu":
            self._settle(self._usual_dtype)

    @contextmanager
    def computing(self, dtype: torch.dtype | None = None) -> Iterator[Any]:
        """Give the network. Its first use settles the type in which the base is held."""
        dtype = self._dtype or self._settle(self._usual_dtype if self._is_trained else dtype)
        with computing_in(dtype, self.device):
            yield self.network

    def adapter(self) -> Adapter:
        """As far as it has been trained."""
        factors = {
            name: (layer.down.detach().cpu(), layer.up.detach().cpu())
            for name, layer in self.lora.items()
        }
        return replace(self._adapter, factors=factors) if self._is_trained else self._adapter

    def example(self, pair: Pair) -> Example:
        """In the model's own rows. Only the translation and the end of the turn are learnt."""
        prompted = self.base.framing.prompted(pair)
        prompt, answer = ([id_ - FIRST_ROW for id_ in ids] for ids in prompted)
        labels = [*[NO_LOSS] * (len(prompt) - 1), *answer, self.chat.settings.ends[0]]
        return Example((), prompt + answer, labels)

    def losses(self, batch: Batch, smoothing: float = 0.0) -> tuple[torch.Tensor, torch.Tensor]:
        counted = batch.labels != NO_LOSS  # (batch, time)
        # The output layer is large, so it is shown only the states that are scored.
        output_layer = self.network.get_output_embeddings()
        with (
            self.computing() as network,
            output_layer.register_forward_pre_hook(lambda _, states: states[0][counted]),
        ):
            # Padding comes last, where no piece looks, and so needs no mask.
            logits = network(input_ids=batch.inputs, use_cache=False).logits  # (pieces, rows)
        losses = cross_entropy(
            logits.float(), batch.labels[counted], reduction="none", label_smoothing=smoothing
        )
        by_place = losses.new_zeros(counted.shape).masked_scatter(counted, losses)
        return by_place.sum(1), counted.sum(1)

    def ctranslate2_spec(self, encoder_only: bool = False) -> Any | None:
        return converted_spec(self.base, self.adapter())

    def _with_lora(self, rank: int, dropout: float | None = None) -> Any:
        """Without a `dropout`, nothing is trained."""
        network = self.base.network()
        self.lora = add_lora(network, rank, dropout or 0.0) if rank else {}
        for name, (down, up) in self._adapter.factors.items():
            self.lora[name].down.data[: len(down)] = down
            self.lora[name].up.data[:, : len(down)] = up
        return (network.requires_grad_(False) if dropout is None else network).eval()

    def _settle(self, dtype: torch.dtype | None) -> torch.dtype:
        """One weight at a time, so that no second copy of the model is ever held."""
        dtype = dtype or self._usual_dtype
        if dtype is torch.float32 and self.device.type == "cpu":
            require_memory_for_float32(self.parameters, _IN_16_BITS)
        for weight in self.network.parameters():
            weight.data = weight.to(self.device, weight.dtype if weight.requires_grad else dtype)
        self.network.to(self.device)
        self._dtype = dtype
        return dtype
