"""Beam search in torch, for ensembles and for the GPUs that CTranslate2 cannot use."""

import math
from collections.abc import Sequence

import torch

from mtadapt.config.schema.decoding import Decoding, Sampling
from mtadapt.encoding.framing import Pair
from mtadapt.encoding.symbols import EOS, UNK
from mtadapt.families.huggingface.model import BATCH_TOKENS, HuggingFaceModel
from mtadapt.models.protocols import Floats, Sentences
from mtadapt.training.batches import by_length


class _Decoder:
    """One model's state over a batch of hypotheses."""

    def __init__(self, model: HuggingFaceModel, sources: Sentences, barred: Sequence[int]) -> None:
        self._barred = model.unwritten.clone()
        self._barred[list(barred)] = True
        self._model, inputs = model, model.encoder_input(sources)
        model.network.eval()
        self._mask = inputs["attention_mask"]
        self._states = model.network.get_encoder()(**inputs).last_hidden_state
        self._cache = None

    def step(self, last: torch.Tensor) -> torch.Tensor:
        """The log probabilities of what follows."""
        output = self._model.network(
            encoder_outputs=(self._states,),
            attention_mask=self._mask,
            decoder_input_ids=last[:, None],
            cache=self._cache,
            use_cache=True,
        )
        self._cache = output.cache
        logits: torch.Tensor = output.logits[:, -1].float()
        return logits.masked_fill(self._barred, -math.inf).log_softmax(-1)

    def keep(self, rows: torch.Tensor) -> None:
        self._states, self._mask = self._states[rows], self._mask[rows]
        if self._cache is not None:
            self._cache.reorder_cache(rows)


class HuggingFaceEngine:
    name = "transformers"
    is_int8 = False

    def __init__(self, models: Sequence[HuggingFaceModel]) -> None:
        """At each step, the models' probabilities are averaged."""
        self._models, self._device = models, models[0].device
        self._random: torch.Generator | None = None

    def translate(
        self, sources: Sentences, decoding: Decoding, limits: Sequence[int]
    ) -> list[list[int]]:
        return self._in_batches(sources, [[]] * len(sources), decoding, limits)

    def continue_prefixes(
        self, sources: Sentences, prefixes: Sentences, decoding: Decoding, limit: int
    ) -> list[list[int]]:
        return self._in_batches(sources, prefixes, decoding, [limit] * len(sources))

    @torch.no_grad()
    def piece_scores(self, pairs: Sequence[Pair]) -> list[Floats]:
        found: dict[int, Floats] = {}
        start = len(self._models[0].controls.before_target) - 1
        for model in self._models:
            model.network.eval()
        for rows in by_length([max(map(len, p)) for p in pairs], BATCH_TOKENS[self._device.type]):
            batch = [pairs[row] for row in rows]
            each = torch.stack([-model.piece_losses(batch)[0] for model in self._models])
            means = (each.logsumexp(0) - math.log(len(each))).cpu().numpy()
            for row, scores in zip(rows, means, strict=True):
                found[row] = scores[start : start + len(pairs[row].target) + 1]
        return [found[row] for row in range(len(pairs))]

    def _in_batches(
        self, sources: Sentences, prefixes: Sentences, decoding: Decoding, limits: Sequence[int]
    ) -> list[list[int]]:
        found: dict[int, list[int]] = {}
        for rows in by_length(list(map(len, sources)), BATCH_TOKENS[self._device.type]):
            batch = ([each[row] for row in rows] for each in (sources, prefixes))
            outputs = self._search(*batch, decoding=decoding, limits=[limits[row] for row in rows])
            found.update(zip(rows, outputs, strict=True))
        return [found[row] for row in range(len(sources))]

    @torch.no_grad()
    def _search(
        self, sources: Sentences, prefixes: Sentences, *, decoding: Decoding, limits: Sequence[int]
    ) -> list[list[int]]:
        """A sentence is done once as many hypotheses have ended as the beam is wide."""
        first, beam, device = self._models[0], decoding.beam, self._device
        forced = [[*first.controls.before_target, *prefix] for prefix in prefixes]
        barred = [UNK] if decoding.barred is None else decoding.barred
        decoders = [_Decoder(model, sources, barred) for model in self._models]
        ended: list[list[tuple[float, list[int]]]] = [[] for _ in sources]
        alive = list(range(len(sources)))
        rows = torch.arange(len(sources), device=device).repeat_interleave(beam)
        written = first.padded(forced)[rows, :1]
        totals = torch.tensor([[0.0] + [-math.inf] * (beam - 1)] * len(sources), device=device)
        while alive:
            for decoder in decoders:
                decoder.keep(rows)
            steps = torch.stack([decoder.step(written[:, -1]) for decoder in decoders])
            scores = (steps.logsumexp(0) - math.log(len(steps))).view(len(alive), beam, -1)
            position = written.shape[1]
            for place, sentence in enumerate(alive):
                _constrain(scores[place], forced[sentence], position, limits[sentence])
            if decoding.sampling:
                scores = self._drawn(scores, decoding.sampling)
            best, places = (totals[..., None] + scores).flatten(1).topk(2 * beam)
            origins, pieces = places // scores.shape[-1], places % scores.shape[-1]
            origins += beam * torch.arange(len(alive), device=device)[:, None]
            is_end = pieces == EOS
            for place, rank in (is_end & best.isfinite())[:, :beam].nonzero().tolist():
                ids = written[origins[place, rank], len(forced[alive[place]]) :].tolist()
                score = best[place, rank].item() / (len(ids) + 1) ** decoding.length_penalty
                ended[alive[place]].append((score, ids))
            totals, ranks = best.masked_fill(is_end, -math.inf).topk(beam)
            can_go_on = totals[:, 0].isfinite().tolist()
            going = [p for p, own in enumerate(alive) if can_go_on[p] and len(ended[own]) < beam]
            alive, totals = [alive[place] for place in going], totals[going]
            rows = origins.gather(1, ranks)[going].flatten()
            written = torch.cat([written[rows], pieces.gather(1, ranks)[going].view(-1, 1)], dim=1)
        return [max(hypotheses)[1] for hypotheses in ended]

    def _drawn(self, scores: torch.Tensor, sampling: Sampling) -> torch.Tensor:
        """Leaves one piece possible for each hypothesis."""
        if self._random is None:
            self._random = torch.Generator(self._device).manual_seed(sampling.seed)
        symbols = scores.shape[-1]
        likeliest, pieces = scores[:, 0].topk(min(sampling.top_k or symbols, symbols))
        shares = (likeliest / sampling.temperature).softmax(-1)
        drawn = pieces.gather(1, shares.multinomial(1, generator=self._random))
        return torch.full_like(scores, -math.inf).scatter(2, drawn[..., None], 0.0)


def _constrain(scores: torch.Tensor, forced: list[int], position: int, limit: int) -> None:
    """A forced piece costs nothing. A translation is never empty, and ends at its limit."""
    if position < len(forced) or position >= len(forced) + limit:
        scores[:] = -math.inf
        scores[:, forced[position] if position < len(forced) else EOS] = 0
    elif position == len(forced):
        scores[:, EOS] = -math.inf
