"""Beam search through fairseq, for the ensembles, models and GPUs that CTranslate2 cannot run."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import torch

from mtadapt.encoding.symbols import EOS, Symbols
from mtadapt.nmt.batches import by_length, encoder_input, padded
from mtadapt.nmt.compat import fairseq
from mtadapt.nmt.continuations import Hypothesis, best_continuation
from mtadapt.nmt.fused_ensemble import FusedEnsemble
from mtadapt.nmt.models import load_model
from mtadapt.nmt.settings import Sampling, Search, is_fast
from mtadapt.nmt.shapes import is_plain
from mtadapt.nmt.strategies import BlockedBeamSearch, WithinLimits

BATCH_TOKENS = 4096
Beam = list[dict[str, Any]]


class FairseqEngine:
    name = "fairseq"
    is_int8 = False

    def __init__(self, models: Sequence[Any], fast_path: bool | None = None) -> None:
        """At each step, the models' probabilities are averaged."""
        self._models = list(models)
        self._device = next(self._models[0].parameters()).device
        self._is_fast = is_fast(fast_path, self._device.type == "cuda")
        is_fused = self._is_fast and all(map(is_plain, models))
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
        return self.translate_within(sources, search, [max_length] * len(sources))

    def translate_within(
        self, sources: Sequence[Sequence[int]], search: Search, limits: Sequence[int]
    ) -> list[list[int]]:
        beams = self._beams(sources, [[]] * len(sources), search, limits)
        return [best["tokens"][:-1].tolist() for best, *_ in beams]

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
    ) -> Iterator[Beam]:
        """Each source's hypotheses, as fairseq gives them."""
        limits = [max_length + max(map(len, prefixes))] * len(sources)
        return iter(self._beams(sources, prefixes, search, limits))

    def _beams(
        self,
        sources: Sequence[Sequence[int]],
        prefixes: Sequence[Sequence[int]],
        search: Search,
        limits: Sequence[int],
    ) -> list[Beam]:
        dictionary = self._models[0].decoder.dictionary
        strategy = self._strategy(dictionary, search.sampling)
        generator = fairseq.sequence_generator.SequenceGenerator(
            self._ensemble,
            dictionary,
            beam_size=search.beam,
            len_penalty=search.length_penalty,
            unk_penalty=math.inf,
            temperature=search.sampling.temperature if search.sampling else 1,
            search_strategy=WithinLimits(
                dictionary, strategy, torch.tensor(limits, device=self._device)
            ),
        )
        found: dict[int, Beam] = {}
        for rows in by_length([len(source) + 1 for source in sources], BATCH_TOKENS):
            tensors = encoder_input([[*sources[row], EOS] for row in rows])
            sample = {
                "id": torch.tensor(rows, device=self._device),
                "net_input": {name: value.to(self._device) for name, value in tensors.items()},
            }
            forced = padded([prefixes[row] for row in rows]).to(self._device)
            generator.max_len_b = max(limits[row] for row in rows)
            beams = generator.generate(self._models, sample, prefix_tokens=forced)
            found.update(zip(rows, beams, strict=True))
        return [found[row] for row in range(len(sources))]

    def _strategy(self, dictionary: Any, sampling: Sampling | None) -> Any:
        if not sampling:
            return BlockedBeamSearch() if self._is_fast else fairseq.search.BeamSearch(dictionary)
        if not self._is_seeded:
            torch.manual_seed(sampling.seed)
            self._is_seeded = True
        return fairseq.search.Sampling(dictionary, min(sampling.top_k or -1, len(dictionary)))


def _hypothesis(entry: dict[str, Any], forced: int) -> Hypothesis:
    return Hypothesis(
        entry["tokens"][:-1].tolist(), entry["positional_scores"][forced:].sum().item()
    )
