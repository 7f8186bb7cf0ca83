"""The engine for the ensembles, models and GPUs that CTranslate2 cannot run."""

from collections.abc import Collection, Sequence

import torch
from torch import Tensor

from mtadapt.config.schema.decoding import Decoding
from mtadapt.decoding.beam_search import BeamSearch
from mtadapt.encoding.framing import Pair
from mtadapt.encoding.symbols import EOS
from mtadapt.models.batching import by_length, grouped, padded
from mtadapt.models.protocols import Floats
from mtadapt.models.search import Decoder, Hypothesis, Request, Stepper


class TorchEngine:
    """An `Engine` over the decoders of any family. Several decode as an ensemble."""

    is_int8 = False

    def __init__(self, decoders: Sequence[Decoder]) -> None:
        self.decoder = decoders[0] if len(decoders) == 1 else Ensemble(decoders)
        self.name = self.decoder.name
        self._random: torch.Generator | None = None

    @torch.no_grad()
    def search(self, requests: Sequence[Request], decoding: Decoding) -> list[list[Hypothesis]]:
        if decoding.sampling and self._random is None:
            # Seeded once, or each call would repeat the draws of the last.
            self._random = torch.Generator(self.decoder.device).manual_seed(decoding.sampling.seed)
        found: dict[int, list[Hypothesis]] = {}
        for group in grouped(range(len(requests)), lambda row: requests[row].barred):
            lengths = [len(requests[row].source) for row in group]
            for places in by_length(lengths, self.decoder.batch_tokens):
                rows = [group[place] for place in places]
                batch = [requests[row] for row in rows]
                search = BeamSearch(self.decoder, batch, decoding, self._random)
                found.update(zip(rows, search.run(), strict=True))
        return [found[row] for row in range(len(requests))]

    @torch.no_grad()
    def piece_scores(self, pairs: Sequence[Pair]) -> list[Floats]:
        found: dict[int, Floats] = {}
        for rows in by_length([max(map(len, pair)) for pair in pairs], self.decoder.batch_tokens):
            table = self._forced_scores([pairs[row] for row in rows]).cpu().numpy()
            for row, scores in zip(rows, table, strict=True):
                found[row] = scores[: len(pairs[row].target) + 1]
        return [found[row] for row in range(len(pairs))]

    def _forced_scores(self, pairs: Sequence[Pair]) -> torch.Tensor:
        table = padded([[*pair.target, EOS] for pair in pairs])
        targets = torch.as_tensor(table, device=self.decoder.device)  # (pairs, length)
        stepper = self.decoder.start([pair.source for pair in pairs], beam=1)
        rows, columns = torch.arange(len(pairs), device=targets.device), []
        for step in range(targets.shape[1]):
            scores = stepper.step(targets[:, :step]).log_softmax(-1)  # (pairs, symbols)
            columns.append(scores[rows, targets[:, step]])
            stepper.reorder(rows)
        return torch.stack(columns, 1)  # (pairs, length)


class Ensemble:
    """Several models as one `Decoder`, whose probabilities are the mean of theirs."""

    def __init__(self, members: Sequence[Decoder]) -> None:
        self._members, first = members, members[0]
        self.name, self.device, self.batch_tokens = first.name, first.device, first.batch_tokens
        self.unwritten: Collection[int] = set(first.unwritten).intersection(
            *(member.unwritten for member in members)
        )

    def start(self, sources: Sequence[Sequence[int]], beam: int) -> Stepper:
        return _MeanStepper([member.start(sources, beam) for member in self._members])


class _MeanStepper:
    def __init__(self, steppers: Sequence[Stepper]) -> None:
        self._steppers = steppers

    def step(self, written: Tensor) -> Tensor:
        total = self._steppers[0].step(written).softmax(-1)  # (rows, symbols)
        for stepper in self._steppers[1:]:
            total += stepper.step(written).softmax(-1)
        # An end mark may be unlikely at the limit, but must stay possible.
        return total.clamp_(min=torch.finfo(total.dtype).tiny).log_()

    def reorder(self, rows: Tensor) -> None:
        for stepper in self._steppers:
            stepper.reorder(rows)
