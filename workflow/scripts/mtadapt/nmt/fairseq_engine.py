"""Beam search through fairseq, for GPUs that CTranslate2 cannot use."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from mtadapt.corpora.text import batched
from mtadapt.encoding.subwords import EOS
from mtadapt.nmt import checkpoints
from mtadapt.nmt.batches import encoder_input
from mtadapt.nmt.compat import fairseq
from mtadapt.nmt.models import restore_model
from mtadapt.nmt.settings import Search

BATCH_TOKENS = 4096


class FairseqEngine:
    name = "fairseq"

    def __init__(self, model: Any) -> None:
        self._model = model

    @classmethod
    def from_checkpoint(cls, path: Path, symbols: Sequence[str], device: str) -> Self:
        return cls(restore_model(checkpoints.load(path), symbols).to(device))

    def translate(
        self, sources: Sequence[Sequence[int]], search: Search, max_length: int
    ) -> list[list[int]]:
        generator = fairseq.sequence_generator.SequenceGenerator(
            [self._model],
            self._model.decoder.dictionary,
            beam_size=search.beam,
            len_penalty=search.length_penalty,
            max_len_b=max_length,
            unk_penalty=math.inf,
        )
        device = next(self._model.parameters()).device
        outputs = []
        for batch in batched(sources, max(BATCH_TOKENS // max(map(len, sources)), 1)):
            tensors = encoder_input([[*source, EOS] for source in batch])
            sample = {"net_input": {name: value.to(device) for name, value in tensors.items()}}
            for hypotheses in generator.generate([self._model], sample):
                outputs.append(hypotheses[0]["tokens"][:-1].tolist())
        return outputs
