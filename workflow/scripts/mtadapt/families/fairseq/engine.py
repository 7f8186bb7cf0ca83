"""Beam search through fairseq, for the ensembles, models and GPUs that CTranslate2 cannot run."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import torch

from mtadapt.config.schema.decoding import Decoding, Sampling
from mtadapt.decoding.continuations import Hypothesis, best_continuation
from mtadapt.encoding.framing import Pair
from mtadapt.families.fairseq.compat import fairseq
from mtadapt.families.fairseq.fast.ensemble import FusedEnsemble
from mtadapt.families.fairseq.fast.search import BlockedBeamSearch, WithinLimits
from mtadapt.families.fairseq.samples import collate, encoder_input, padded
from mtadapt.families.fairseq.shapes import is_plain
from mtadapt.models.protocols import Floats, Sentences
from mtadapt.models.speed import is_fast
from mtadapt.training.batches import by_length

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

    def translate(
        self, sources: Sentences, decoding: Decoding, limits: Sequence[int]
    ) -> list[list[int]]:
        beams = self._beams(sources, [[]] * len(sources), decoding, limits)
        return [best["tokens"][:-1].tolist() for best, *_ in beams]

    def continue_prefixes(
        self, sources: Sentences, prefixes: Sentences, decoding: Decoding, limit: int
    ) -> list[list[int]]:
        return [
            best_continuation(
                (_hypothesis(entry, len(prefix)) for entry in beam),
                prefix,
                decoding.length_penalty,
                limit,
            )
            for beam, prefix in zip(
                self.beams(sources, prefixes, decoding, limit), prefixes, strict=True
            )
        ]

    @torch.no_grad()
    def piece_scores(self, pairs: Sequence[Pair]) -> list[Floats]:
        found: dict[int, Floats] = {}
        for rows in by_length([max(map(len, pair)) for pair in pairs], BATCH_TOKENS):
            sample = collate([pairs[row] for row in rows])
            sample = fairseq.utils.apply_to_sample(lambda x: x.to(self._device), sample)
            logits = (model.eval()(**sample["net_input"])[0] for model in self._models)
            chosen = sample["target"][..., None]
            each = torch.stack([own.log_softmax(-1).gather(-1, chosen)[..., 0] for own in logits])
            means = (each.logsumexp(0) - math.log(len(each))).cpu().numpy()
            for row, scores in zip(rows, means, strict=True):
                found[row] = scores[: len(pairs[row].target) + 1]
        return [found[row] for row in range(len(pairs))]

    def beams(
        self, sources: Sentences, prefixes: Sentences, decoding: Decoding, limit: int
    ) -> Iterator[Beam]:
        """Each source's hypotheses, as fairseq gives them."""
        limits = [limit + max(map(len, prefixes))] * len(sources)
        return iter(self._beams(sources, prefixes, decoding, limits))

    def _beams(
        self, sources: Sentences, prefixes: Sentences, decoding: Decoding, limits: Sequence[int]
    ) -> list[Beam]:
        dictionary = self._models[0].decoder.dictionary
        strategy = self._strategy(dictionary, decoding.sampling)
        generator = fairseq.sequence_generator.SequenceGenerator(
            self._ensemble,
            dictionary,
            beam_size=decoding.beam,
            len_penalty=decoding.length_penalty,
            unk_penalty=math.inf,
            temperature=decoding.sampling.temperature if decoding.sampling else 1,
            search_strategy=WithinLimits(
                dictionary,
                strategy,
                torch.tensor(limits, device=self._device),
                torch.tensor(list(map(len, prefixes)), device=self._device),
            ),
        )
        found: dict[int, Beam] = {}
        for rows in by_length(list(map(len, sources)), BATCH_TOKENS):
            sample = {
                "id": torch.tensor(rows, device=self._device),
                "net_input": encoder_input([sources[row] for row in rows], self._device),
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
