"""A language model as a `Decoder`, whose sources are whole prompts."""

import math
from collections.abc import Collection
from typing import Any

import torch
from torch import Tensor

from mtadapt.encoding.subwords.chat import FIRST_ROW
from mtadapt.encoding.symbols import EOS
from mtadapt.families.causal.model import CausalModel
from mtadapt.models.batching import padded
from mtadapt.models.protocols import Sentences
from mtadapt.models.search import Stepper


class CausalDecoder:
    name = "transformers"

    def __init__(self, model: CausalModel) -> None:
        self._model, self.device = model, model.device
        self.batch_tokens = model.batch_tokens
        rows = [*model.chat.unwritten, *model.chat.settings.ends]
        self.unwritten: Collection[int] = [FIRST_ROW + row for row in rows]

    @property
    def line_breaks(self) -> list[int]:
        return [FIRST_ROW + row for row in self._model.chat.line_breaks]

    def start(self, sources: Sentences, beam: int) -> Stepper:
        return _Stepper(self._model, sources, beam)


class _Stepper:
    def __init__(self, model: CausalModel, prompts: Sentences, beam: int) -> None:
        self._model, self._ends = model, torch.tensor(model.chat.settings.ends, device=model.device)
        model.network.eval()
        # Padding comes first, so that all the answers start in one column.
        table = padded([prompt[::-1] for prompt in prompts]) - FIRST_ROW
        inputs = torch.as_tensor(table, device=model.device).flip(1)
        self._mask = (inputs >= 0).long()  # (rows, length)
        self._cache: Any = None
        # Each prompt is read once, and not once for each row of its beam.
        rows = torch.arange(len(prompts), device=model.device).repeat_interleave(beam)
        self._first = self._read(inputs)[rows]
        self.reorder(rows)

    def step(self, written: Tensor) -> Tensor:
        logits = self._first
        if written.shape[1]:
            self._mask = torch.nn.functional.pad(self._mask, (0, 1), value=1)
            logits = self._read(written[:, -1:] - FIRST_ROW)
        ours = logits.new_full((len(logits), FIRST_ROW), -math.inf)
        # The likeliest of the model's ends becomes our end mark.
        ours[:, EOS], best = logits[:, self._ends].max(1)
        logits.scatter_(1, self._ends[best, None], -math.inf)
        return torch.cat([ours, logits], 1)  # (rows, symbols)

    def reorder(self, rows: Tensor) -> None:
        self._cache.reorder_cache(rows)
        self._mask = self._mask[rows]

    def _read(self, inputs: Tensor) -> Tensor:
        positions = (self._mask.cumsum(1) - 1).clamp(min=0)[:, -inputs.shape[1] :]
        kind = inputs.device.type
        asked = torch.get_autocast_dtype(kind) if torch.is_autocast_enabled(kind) else torch.float32
        with self._model.computing(asked) as network:
            output = network(
                input_ids=inputs.clamp(min=0),
                attention_mask=self._mask,
                position_ids=positions,
                cache=self._cache,
                use_cache=True,
                logits_to_keep=1,
            )
        self._cache = output.cache
        logits: Tensor = output.logits[:, -1].float()
        return logits
