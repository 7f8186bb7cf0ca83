"""A sentence's key: the mean of an encoder's last layer over its tokens, at unit length."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from mtadapt.encoding.symbols import EOS, PAD
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.nmt.batches import by_length, encoder_input
from mtadapt.nmt.models import load_model
from mtadapt.nmt.settings import MOST_SOURCE_PIECES

BATCH_TOKENS = {"cpu": 2048, "cuda": 16_384}


class KeyEncoder:
    def __init__(
        self,
        checkpoint: Path,
        vocabulary: Vocabulary,
        langs: Sequence[str],
        tags: Sequence[int],
        device: str,
    ) -> None:
        """`langs` are the model's. `tags` are the slots that lead every line, not averaged."""
        self._encoder = load_model(checkpoint, vocabulary.symbols(langs), device).encoder
        self._subwords, self._lang, self._device = vocabulary[langs[0]], langs[0], device
        self._tags = self._subwords.slot_ids(tags)
        self.width: int = self._encoder.embed_tokens.embedding_dim

    def embed(self, lines: Sequence[str]) -> NDArray[np.float32]:
        sources = [
            [*self._tags, *ids[:MOST_SOURCE_PIECES], EOS]
            for ids in self._subwords.encode(lines, self._lang)
        ]
        keys = np.empty((len(lines), self.width), np.float32)
        for batch in by_length(list(map(len, sources)), BATCH_TOKENS[self._device]):
            keys[batch] = self._mean_states([sources[row] for row in batch]).cpu().numpy()
        return keys

    @torch.inference_mode()
    def _mean_states(self, sources: list[list[int]]) -> torch.Tensor:
        inputs = {name: value.to(self._device) for name, value in encoder_input(sources).items()}
        states = self._encoder(**inputs)["encoder_out"][0].transpose(0, 1)
        real = states * inputs["src_tokens"].ne(PAD).unsqueeze(-1)
        return torch.nn.functional.normalize(real[:, len(self._tags) :].sum(dim=1))
