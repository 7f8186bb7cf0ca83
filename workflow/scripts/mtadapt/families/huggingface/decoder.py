"""A transformers network as a `Decoder`."""

from collections.abc import Collection
from typing import Any

from torch import Tensor

from mtadapt.families.huggingface.model import BATCH_TOKENS, IMPOSSIBLE, HuggingFaceModel
from mtadapt.models.protocols import Sentences
from mtadapt.models.search import Stepper


class HuggingFaceDecoder:
    name = "transformers"

    def __init__(self, model: HuggingFaceModel) -> None:
        self._model, self.device = model, model.device
        self.batch_tokens = BATCH_TOKENS[self.device.type]
        self.unwritten: Collection[int] = model.unwritten.nonzero()[:, 0].tolist()

    def start(self, sources: Sentences, beam: int) -> Stepper:
        return _Stepper(self._model, sources, beam)


class _Stepper:
    def __init__(self, model: HuggingFaceModel, sources: Sentences, beam: int) -> None:
        self._model, inputs = model, model.encoder_input(sources)
        states = model.network.eval().get_encoder()(**inputs).last_hidden_state
        self._states = states.repeat_interleave(beam, 0)  # (rows, source length, width)
        self._mask = inputs["attention_mask"].repeat_interleave(beam, 0)  # (rows, source length)
        self._cache: Any = None

    def step(self, written: Tensor) -> Tensor:
        unread = written[:, -1:]
        if self._cache is None:
            unread = written.new_tensor(self._model.controls.before_target).expand(len(written), -1)
        output = self._model.network(
            encoder_outputs=(self._states,),
            attention_mask=self._mask,
            decoder_input_ids=unread,
            cache=self._cache,
            use_cache=True,
        )
        self._cache = output.cache
        logits: Tensor = output.logits[:, -1].float()  # (rows, symbols)
        # Tags and language tokens are outside this family's softmax.
        return logits.masked_fill(self._model.unwritten, IMPOSSIBLE)

    def reorder(self, rows: Tensor) -> None:
        self._cache.reorder_cache(rows)
        # A source's rows all have the same states.
        if len(rows) < len(self._states):
            self._states, self._mask = self._states[rows], self._mask[rows]
