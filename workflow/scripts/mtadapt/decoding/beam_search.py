"""The one search in torch: beam search, greedy search and sampling, for any `Decoder`.

It follows the rules of fairseq's `SequenceGenerator`, but a prefix counts in neither the score
nor the length. A step treats all sentences at once, and reads no value back from the device.
"""

import math
from collections.abc import Sequence
from functools import partial
from typing import cast

import torch
from torch import Tensor

from mtadapt.config.schema.decoding import Decoding, Sampling
from mtadapt.encoding.symbols import EOS
from mtadapt.models.batching import padded
from mtadapt.models.search import Decoder, Hypothesis, Request, WritesText

# Finding the sentences that are done makes the host wait, so a GPU takes a few idle steps instead.
STEPS_BETWEEN_LOOKS = {"cpu": 1, "cuda": 4}
_BLOCK = 64


class BeamSearch:
    """Searches one batch, whose requests all bar the same ids, and stop alike.

    A sentence is done at its limit, or once as many hypotheses have ended as the beam is wide.
    """

    def __init__(
        self,
        decoder: Decoder,
        requests: Sequence[Request],
        decoding: Decoding,
        random: torch.Generator | None,
    ) -> None:
        self._requests, self._decoding, self._random = requests, decoding, random
        self._stepper = decoder.start([request.source for request in requests], decoding.beam)
        beam, device = decoding.beam, decoder.device
        as_ids = partial(torch.as_tensor, dtype=torch.long, device=device)
        self._unwritten = as_ids(list(decoder.unwritten))
        self._barred = as_ids(list(set(requests[0].barred).difference(decoder.unwritten)))
        stops = requests[0].stops_at_line_break
        self._line_breaks = as_ids(cast(WritesText, decoder).line_breaks if stops else [])
        last_steps = [len(request.prefix) + request.limit for request in requests]
        self._steps_with_a_limit = set(last_steps)
        # These have a row for each request.
        self._last_steps = as_ids(last_steps)
        self._prefixes = as_ids(padded([request.prefix for request in requests]))
        self._prefix_lengths = as_ids([len(request.prefix) for request in requests])
        self._ended = _Ended(len(requests), beam, max(last_steps) + 1, device)
        # These have a row for each sentence that is still searched.
        self._sentences = torch.arange(len(requests), device=device)
        self._written = as_ids([]).view(len(requests), beam, 0)  # (sentences, beam, length)
        self._totals = torch.zeros(len(requests), beam, device=device)  # (sentences, beam)
        if not decoding.sampling:
            # The rows are all alike at first, so only one may be continued.
            self._totals[:, 1:] = -math.inf

    def run(self) -> list[list[Hypothesis]]:
        """Return each request's hypotheses, best first."""
        between_looks = STEPS_BETWEEN_LOOKS[self._totals.device.type]
        for step in range(max(self._steps_with_a_limit) + 1):
            rows = self.advance(step)
            if (step + 1) % between_looks == 0:
                rows = self._without_done(rows, step)
            if not len(rows):
                break
            self._stepper.reorder(rows.flatten())
        return self._ended.hypotheses(self._requests, self._decoding.length_penalty)

    def advance(self, step: int) -> Tensor:
        """Add a piece to each hypothesis, and return the rows (sentences, beam) that they had."""
        sentences, beam = self._totals.shape
        is_at_limit = self._last_steps[self._sentences, None] == step  # (sentences, 1)
        scores = self._next_scores(step, is_at_limit)
        # Each of these is (sentences, candidates), and `origins` are places in the beam.
        if self._decoding.sampling:
            totals, pieces, origins = self._drawn(scores, self._decoding.sampling)
        else:
            # With twice the beam, enough go on even if every hypothesis also ends.
            totals, places = highest(scores.add_(self._totals[..., None]).flatten(1), 2 * beam)
            pieces, origins = places % scores.shape[-1], places // scores.shape[-1]
        if step < self._prefixes.shape[1]:
            is_forced = self._prefix_lengths[self._sentences, None] > step
            unchanged = torch.nn.functional.pad(self._totals, (0, beam), value=-math.inf)
            totals = unchanged[:, : totals.shape[1]].where(is_forced, totals)
            pieces = self._prefixes[self._sentences, step, None].where(is_forced, pieces)
        sentence = torch.arange(sentences, device=totals.device)[:, None]
        is_end = (pieces == EOS) | is_at_limit
        self._ended.add(
            self._sentences,
            (is_end & (totals != -math.inf))[:, :beam],
            self._written[sentence, origins[:, :beam]],
            totals[:, :beam],
            self._totals.gather(1, origins[:, :beam]),
        )
        self._totals, ranks = totals.masked_fill(is_end, -math.inf).topk(beam)
        pieces, origins = pieces.gather(1, ranks), origins.gather(1, ranks)
        self._written = torch.cat([self._written[sentence, origins], pieces[..., None]], 2)
        return beam * sentence + origins

    def _next_scores(self, step: int, is_at_limit: Tensor) -> Tensor:
        """Return the log probabilities (sentences, beam, symbols) of the pieces that may follow."""
        logits = self._stepper.step(self._written.flatten(0, 1)).float()  # (rows, symbols)
        # A barred piece's share goes to the others, as in CTranslate2. An unwritten one's does not.
        scores = logits.index_fill_(1, self._barred, -math.inf).log_softmax(-1)
        scores = scores.index_fill_(1, self._unwritten, -math.inf).view(*self._totals.shape, -1)
        if step == 0:
            scores[..., EOS] = -math.inf
            scores.index_fill_(2, self._line_breaks, -math.inf)
        elif len(self._line_breaks):
            is_break = scores.new_zeros(scores.shape[2], dtype=torch.bool)
            has_ended = is_break.index_fill_(0, self._line_breaks, True)[self._written[..., -1]]
            scores.masked_fill_(has_ended[..., None], -math.inf)
            scores[..., EOS].masked_fill_(has_ended, 0)
        if step in self._steps_with_a_limit:
            scores[..., :EOS].masked_fill_(is_at_limit[..., None], -math.inf)
            scores[..., EOS + 1 :].masked_fill_(is_at_limit[..., None], -math.inf)
        return scores

    def _drawn(self, scores: Tensor, sampling: Sampling) -> tuple[Tensor, Tensor, Tensor]:
        """Return one random candidate for each hypothesis: its total, its piece and its origin."""
        sentences, beam, symbols = scores.shape
        if sampling.top_k:
            scores, choices = scores.topk(min(sampling.top_k, symbols))
        shares = (scores / sampling.temperature).softmax(-1).flatten(0, 1)
        drawn = shares.multinomial(1, generator=self._random).view(sentences, beam, 1)
        pieces = choices.gather(2, drawn) if sampling.top_k else drawn
        origins = torch.arange(beam, device=scores.device).expand(sentences, -1)
        return self._totals + scores.gather(2, drawn)[..., 0], pieces[..., 0], origins

    def _without_done(self, rows: Tensor, step: int) -> Tensor:
        has_room = self._ended.counts[self._sentences] < self._decoding.beam
        going = (has_room & (self._last_steps[self._sentences] > step)).nonzero()[:, 0]
        self._sentences, self._totals = self._sentences[going], self._totals[going]
        self._written = self._written[going]
        return rows[going]


class _Ended:
    """Keeps the first `beam` hypotheses that end for each request, on the device."""

    def __init__(self, requests: int, beam: int, length: int, device: torch.device) -> None:
        self.counts = torch.zeros(requests, dtype=torch.long, device=device)
        # One more slot takes all that is not kept, so that no shape depends on a value.
        self._pieces = torch.full((requests, beam + 1, length), EOS, device=device)
        self._totals = torch.zeros(requests, beam + 1, 2, device=device)
        self._beam = beam

    def add(
        self, sentences: Tensor, has_ended: Tensor, pieces: Tensor, totals: Tensor, before: Tensor
    ) -> None:
        """Take candidates (sentences, beam), with their totals after and `before` the end mark."""
        counts = self.counts[sentences, None] + has_ended.cumsum(1)
        slots = (counts - 1).where(has_ended, self._beam).clamp_(max=self._beam)
        self._pieces[sentences[:, None], slots, : pieces.shape[2]] = pieces
        self._totals[sentences[:, None], slots] = torch.stack([totals, before], 2)
        self.counts[sentences] = counts[:, -1].clamp(max=self._beam)

    def hypotheses(self, requests: Sequence[Request], penalty: float) -> list[list[Hypothesis]]:
        """One that was stopped is ranked with the cost of an end mark, which it did not choose."""
        found = []
        tables = (self.counts.tolist(), self._pieces.tolist(), self._totals.tolist())
        for request, count, rows, totals in zip(requests, *tables, strict=True):
            scored = []
            for pieces, (total, before) in zip(rows[:count], totals, strict=False):
                ids = pieces[len(request.prefix) : pieces.index(EOS)]
                is_finished = len(ids) < request.limit
                hypothesis = Hypothesis(ids, total if is_finished else before, is_finished)
                scored.append((total / (len(ids) + 1) ** penalty, hypothesis))
            scored.sort(key=lambda entry: entry[0], reverse=True)
            found.append([hypothesis for _, hypothesis in scored])
        return found


def highest(table: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """As `topk`, but faster on a CPU: a row's highest values lie in its highest blocks."""
    rows, columns = table.shape
    blocks = columns // _BLOCK
    if blocks <= count or not table.is_cpu:
        return table.topk(count)
    maxima = table.unfold(1, _BLOCK, _BLOCK).amax(-1)  # (rows, blocks)
    starts = _BLOCK * maxima.topk(count, sorted=False).indices
    within = (starts[..., None] + torch.arange(_BLOCK)).flatten(1)
    beyond = torch.arange(blocks * _BLOCK, columns).expand(rows, -1)
    places = torch.cat([within, beyond], 1)
    best, chosen = table.gather(1, places).topk(count)
    return best, places.gather(1, chosen)
