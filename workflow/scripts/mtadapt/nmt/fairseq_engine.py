"""Beam search through fairseq, for GPUs that CTranslate2 cannot use."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from mtadapt.corpora.text import batched
from mtadapt.encoding.symbols import EOS
from mtadapt.nmt import checkpoints
from mtadapt.nmt.batches import encoder_input, padded
from mtadapt.nmt.compat import fairseq
from mtadapt.nmt.continuations import Hypothesis, best_continuation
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
        return self.continue_prefixes(sources, [[]] * len(sources), search, max_length)

    def continue_prefixes(
        self,
        sources: Sequence[Sequence[int]],
        prefixes: Sequence[Sequence[int]],
        search: Search,
        max_length: int,
    ) -> list[list[int]]:
        generator = fairseq.sequence_generator.SequenceGenerator(
            [self._model],
            self._model.decoder.dictionary,
            beam_size=search.beam,
            len_penalty=search.length_penalty,
            max_len_b=max_length + max(map(len, prefixes)),
            unk_penalty=math.inf,
        )
        device = next(self._model.parameters()).device
        outputs = []
        size = max(BATCH_TOKENS // max(map(len, sources)), 1)
        for batch, forced in zip(batched(sources, size), batched(prefixes, size), strict=True):
            tensors = encoder_input([[*source, EOS] for source in batch])
            sample = {"net_input": {name: value.to(device) for name, value in tensors.items()}}
            found = generator.generate(
                [self._model], sample, prefix_tokens=padded(forced).to(device)
            )
            for beam, prefix in zip(found, forced, strict=True):
                hypotheses = (_hypothesis(entry, len(prefix)) for entry in beam)
                outputs.append(
                    best_continuation(hypotheses, prefix, search.length_penalty, max_length)
                )
        return outputs


def _hypothesis(entry: dict[str, Any], forced: int) -> Hypothesis:
    return Hypothesis(
        entry["tokens"][:-1].tolist(), entry["positional_scores"][forced:].sum().item()
    )
