"""A sentence's key: the mean of an encoder's last layer over its tokens, at unit length."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from mtadapt.encoding.subwords import Subwords
from mtadapt.encoding.symbols import EOS, PAD
from mtadapt.nmt import checkpoints
from mtadapt.nmt.batches import encoder_input
from mtadapt.nmt.compat import fairseq
from mtadapt.nmt.models import restore_model
from mtadapt.nmt.settings import MOST_SOURCE_PIECES

BATCH_TOKENS = {"cpu": 2048, "cuda": 16_384}


class KeyEncoder:
    def __init__(
        self, checkpoint: Path, subwords: Subwords, lang: str, tags: Sequence[int], device: str
    ) -> None:
        """`tags` are the slots that lead every line. They are not averaged."""
        model = restore_model(checkpoints.load(checkpoint), subwords.symbols)
        self._encoder = model.encoder.to(device).eval()
        self._subwords, self._lang, self._device = subwords, lang, device
        self._tags = subwords.slot_ids(tags)
        self.width: int = self._encoder.embed_tokens.embedding_dim

    def embed(self, lines: Sequence[str]) -> NDArray[np.float32]:
        sources = [
            [*self._tags, *ids[:MOST_SOURCE_PIECES], EOS]
            for ids in self._subwords.encode(lines, self._lang)
        ]
        lengths = np.array(list(map(len, sources)))
        order = lengths.argsort(kind="stable")
        keys = np.empty((len(lines), self.width), np.float32)
        for batch in fairseq.data.data_utils.batch_by_size(
            order, None, num_tokens_vec=lengths[order], max_tokens=BATCH_TOKENS[self._device]
        ):
            keys[batch] = self._mean_states([sources[row] for row in batch]).cpu().numpy()
        return keys

    @torch.inference_mode()
    def _mean_states(self, sources: list[list[int]]) -> torch.Tensor:
        inputs = {name: value.to(self._device) for name, value in encoder_input(sources).items()}
        states = self._encoder(**inputs)["encoder_out"][0].transpose(0, 1)
        real = states * inputs["src_tokens"].ne(PAD).unsqueeze(-1)
        return torch.nn.functional.normalize(real[:, len(self._tags) :].sum(dim=1))
