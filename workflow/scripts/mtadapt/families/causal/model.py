"""A base with its adapter, as a `Model`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, cast

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from mtadapt.device import Device
from mtadapt.encoding.framing import Pair
from mtadapt.encoding.pairs import Ids
from mtadapt.encoding.subwords.chat import FIRST_ROW, ChatPieces
from mtadapt.families.causal.adapters import Adapter
from mtadapt.families.causal.base import Base
from mtadapt.families.causal.conversion import converted_spec
from mtadapt.models.batching import by_length, padded
from mtadapt.models.memory import require_memory_for_float32
from mtadapt.models.protocols import Floats
from mtadapt.models.torch_device import computing_in, precision_of
from mtadapt.training.lora import LoraLayer, add_lora

BATCH_TOKENS = {"cpu": 1024, "cuda": 2048}
_NO_LOSS = -1


class CausalModel:
    """Its network is built at its first use, as converting and counting need none."""

    def __init__(self, base: Base, adapter: Adapter, device: Device, rank: int = 0) -> None:
        """With a `rank` it is to be trained, and its adapter grows to that rank if it is lower."""
        self.base, self._adapter, self._rank = base, adapter, rank
        self.device = torch.device(device.torch_name)
        # Most of these models overflow in float16.
        has_bf16 = precision_of(device) is torch.bfloat16
        self.precision = torch.bfloat16 if has_bf16 else torch.float32
        self.parameters = base.parameters
        self.chat = cast(ChatPieces, base.framing.vocabulary[base.langs[0]].chat)
        self.lora: dict[str, LoraLayer] = {}

    @cached_property
    def network(self) -> Any:
        """The frozen weights take the type that is computed in. LoRA's stay in float32."""
        dtype = self.precision if self._rank else torch.float32
        if not self._rank and torch.is_autocast_enabled(self.device.type):
            dtype = torch.get_autocast_dtype(self.device.type)
        if dtype is torch.float32 and self.device.type == "cpu":
            advice = "Set `resources.mixed_precision: true`, and `decode.precision: bfloat16`."
            require_memory_for_float32(self.parameters, advice)
        network = self.base.network(dtype).requires_grad_(False).to(self.device)
        if rank := max(self._rank, self._adapter.rank):
            self.lora = add_lora(network, rank)
        for name, (down, up) in self._adapter.factors.items():
            self.lora[name].down.data[: len(down)] = down
            self.lora[name].up.data[:, : len(down)] = up
        return network.eval()

    def adapter(self) -> Adapter:
        """As far as it has been trained."""
        factors = {
            name: (layer.down.detach().cpu(), layer.up.detach().cpu())
            for name, layer in self.lora.items()
        }
        return replace(self._adapter, factors=factors or self._adapter.factors)

    def losses(
        self, examples: Sequence[Pair], smoothing: float = 0.0
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Give each answer's loss in nats, and its number of pieces. A prompt is not scored."""
        end = FIRST_ROW + self.chat.settings.ends[0]
        # Padding comes last, where no piece looks, and so needs no mask.
        inputs = self.rows([[*prompt, *answer] for prompt, answer in examples])  # (batch, time)
        unscored = FIRST_ROW + _NO_LOSS
        labels = self.rows(
            [[unscored] * (len(prompt) - 1) + [*answer, end] for prompt, answer in examples],
            _NO_LOSS,
        )
        counted = labels != _NO_LOSS
        # The output layer is large, so it is shown only the states that are scored.
        output_layer = self.network.get_output_embeddings()
        with output_layer.register_forward_pre_hook(lambda _, states: states[0][counted]):
            logits = self.network(input_ids=inputs, use_cache=False).logits  # (pieces, rows)
        losses = cross_entropy(
            logits.float(), labels[counted], reduction="none", label_smoothing=smoothing
        )
        by_place = losses.new_zeros(labels.shape).masked_scatter(counted, losses)
        return by_place.sum(1), counted.sum(1)

    @torch.no_grad()
    def scored(self, pairs: Sequence[Pair]) -> Iterator[tuple[Ids, torch.Tensor, torch.Tensor]]:
        """`losses`, batch by batch, of pairs that are yet to be put into prompts."""
        examples = list(map(self.base.framing.prompted, pairs))
        lengths = [len(prompt) + len(answer) for prompt, answer in examples]
        for rows in by_length(lengths, BATCH_TOKENS[self.device.type]):
            with computing_in(self.precision, self.device):
                self.network.eval()
                losses, pieces = self.losses([examples[row] for row in rows])
            yield rows, losses, pieces

    def log_probabilities(self, pairs: Sequence[Pair]) -> Floats:
        means = np.empty(len(pairs), np.float32)
        for rows, losses, pieces in self.scored(pairs):
            means[rows] = (-losses / pieces).cpu().numpy()
        return means

    def ctranslate2_spec(self, encoder_only: bool = False) -> Any | None:
        return converted_spec(self.base, self.adapter())

    def rows(self, sentences: Sequence[Sequence[int]], filler: int = 0) -> torch.Tensor:
        """Return the model's rows (sentences, longest) for our ids."""
        table = padded(sentences, FIRST_ROW + filler) - FIRST_ROW
        return torch.as_tensor(table, device=self.device)
