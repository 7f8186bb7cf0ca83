"""Beam search through fairseq, for the ensembles, models and GPUs that CTranslate2 cannot run."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import torch

from mtadapt.corpora.text import batched
from mtadapt.encoding.symbols import EOS, Symbols
from mtadapt.nmt.batches import encoder_input, padded
from mtadapt.nmt.compat import fairseq
from mtadapt.nmt.continuations import Hypothesis, best_continuation
from mtadapt.nmt.fused_ensemble import FusedEnsemble
from mtadapt.nmt.models import load_model
from mtadapt.nmt.settings import Sampling, Search, is_fast
from mtadapt.nmt.shapes import is_plain

BATCH_TOKENS = 4096


class FairseqEngine:
    name = "fairseq"
    is_int8 = False

    def __init__(self, models: Sequence[Any], fast_path: bool | None = None) -> None:
        """At each step, the models' probabilities are averaged."""
        self._models = list(models)
        self._device = next(self._models[0].parameters()).device
        is_fused = is_fast(fast_path, self._device.type == "cuda") and all(map(is_plain, models))
        stock = fairseq.sequence_generator.EnsembleModel
        self._ensemble = (FusedEnsemble if is_fused else stock)(self._models)
        self._is_seeded = False

    @classmethod
    def from_checkpoints(
        cls, paths: Sequence[Path], symbols: Symbols, device: str, fast_path: bool | None = None
    ) -> Self:
        return cls([load_model(path, symbols, device) for path in paths], fast_path)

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
        return [
            best_continuation(
                (_hypothesis(entry, len(prefix)) for entry in beam),
                prefix,
                search.length_penalty,
                max_length,
            )
            for beam, prefix in zip(
                self.beams(sources, prefixes, search, max_length), prefixes, strict=True
            )
        ]

    def beams(
        self,
        sources: Sequence[Sequence[int]],
        prefixes: Sequence[Sequence[int]],
        search: Search,
        max_length: int,
    ) -> Iterator[list[dict[str, Any]]]:
        """Each source's hypotheses, as fairseq gives them."""
        generator = fairseq.sequence_generator.SequenceGenerator(
            self._ensemble,
            self._models[0].decoder.dictionary,
            beam_size=search.beam,
            len_penalty=search.length_penalty,
            max_len_b=max_length + max(map(len, prefixes)),
            unk_penalty=math.inf,
            **(self._sampler(search.sampling) if search.sampling else {}),
        )
        size = max(BATCH_TOKENS // max(map(len, sources)), 1)
        for batch, forced in zip(batched(sources, size), batched(prefixes, size), strict=True):
            tensors = encoder_input([[*source, EOS] for source in batch])
            sample = {
                "net_input": {name: value.to(self._device) for name, value in tensors.items()}
            }
            yield from generator.generate(
                self._models, sample, prefix_tokens=padded(forced).to(self._device)
            )

    def _sampler(self, sampling: Sampling) -> dict[str, Any]:
        if not self._is_seeded:
            torch.manual_seed(sampling.seed)
            self._is_seeded = True
        dictionary = self._models[0].decoder.dictionary
        strategy = fairseq.search.Sampling(dictionary, min(sampling.top_k or -1, len(dictionary)))
        return {"search_strategy": strategy, "temperature": sampling.temperature}


def _hypothesis(entry: dict[str, Any], forced: int) -> Hypothesis:
    return Hypothesis(
        entry["tokens"][:-1].tolist(), entry["positional_scores"][forced:].sum().item()
    )
