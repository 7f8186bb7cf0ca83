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
        # Unless a mask has four dimensions, transformers waits at each step to look for padding.
        to_add = inputs["attention_mask"].float().log()[:, None, None]
        self._mask = to_add.repeat_interleave(beam, 0)  # (rows, 1, 1, source length)
        self._cache: Any = None

    def step(self, written: Tensor) -> Tensor:
        start, (rows, length) = self._model.controls.before_target, written.shape
        if self._cache is None:
            unread, hides_nothing = written.new_tensor(start).expand(rows, -1), None
        else:
            unread = written[:, -1:]
            hides_nothing = self._mask.new_zeros(rows, 1, 1, len(start) + length)
        output = self._model.network(
            encoder_outputs=(self._states,),
            attention_mask=self._mask,
            decoder_input_ids=unread,
            decoder_attention_mask=hides_nothing,
            cache=self._cache,
            use_cache=True,
        )
        self._cache = output.cache
        logits: Tensor = output.logits[:, -1].float()  # (rows, symbols)
        # Tags and language tokens are outside this family's softmax.
        return logits.masked_fill(self._model.unwritten, IMPOSSIBLE)

    def reorder(self, rows: Tensor) -> None:
        self._cache.self_attention_cache.reorder_cache(rows)
        # A source's rows all have the same states.
        if len(rows) < len(self._states):
            self._cache.cross_attention_cache.reorder_cache(rows)
            self._states, self._mask = self._states[rows], self._mask[rows]
