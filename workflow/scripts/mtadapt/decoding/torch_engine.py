"""The engine for the ensembles, models and GPUs that CTranslate2 cannot run."""

from collections.abc import Sequence

import torch

from mtadapt.config.schema.decoding import Decoding
from mtadapt.decoding.beam_search import BeamSearch
from mtadapt.decoding.ensemble import Ensemble
from mtadapt.encoding.framing import Pair
from mtadapt.encoding.symbols import EOS
from mtadapt.models.batching import by_length, grouped, padded
from mtadapt.models.protocols import Floats
from mtadapt.models.search import Decoder, Hypothesis, Request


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
