"""Search strategies for fairseq's generator."""

import math
from typing import Any

import torch
from torch import Tensor

from mtadapt.encoding.symbols import EOS, separator_ids
from mtadapt.families.fairseq.compat import fairseq

_Strategy: Any = fairseq.search.Search
Choice = tuple[Tensor, Tensor, Tensor]
"""For each sentence, its candidates' scores, symbols and beams."""
BLOCK = 64


class WithinLimits(_Strategy):  # type: ignore[misc]
    """Ends each sentence at its own limit, as fairseq ends a whole batch at one.

    After its forced prefix, a sentence has no separator.
    """

    def __init__(self, dictionary: Any, strategy: Any, limits: Tensor, forced: Tensor) -> None:
        """`limits`, and the prefixes' lengths in `forced`, are indexed by the sample's `id`."""
        super().__init__(dictionary)
        self._strategy, self._limits, self._distinct = strategy, limits, set(limits.tolist())
        self._forced, self._separators = forced, separator_ids(dictionary.symbols)
        self.stop_on_max_len = True

    def step(self, step: int, lprobs: Tensor, scores: Tensor, _: Tensor, ids: Tensor) -> Any:
        is_free = self._forced[ids] <= step
        for separator in self._separators:
            lprobs[:, :, separator].masked_fill_(is_free[:, None], -math.inf)
        if step in self._distinct:
            ending = self._limits[ids] <= step
            lprobs[ending, :, :EOS] = lprobs[ending, :, EOS + 1 :] = -math.inf
        return self._strategy.step(step, lprobs, scores)


class BlockedBeamSearch:
    """fairseq's beam search. It ranks blocks of symbols first, as a maximum costs far less."""

    def step(self, step: int, lprobs: Tensor, scores: Tensor) -> Choice:
        _, beam, symbols = lprobs.shape
        # At first, every beam is the same.
        totals = (lprobs.add_(scores[:, :, -1:]) if step else lprobs[:, :1]).flatten(1)
        best, places = highest(totals, min(2 * beam, totals.shape[1] - 1))
        return best, places % symbols, places // symbols


def highest(table: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """As `topk`. A row's highest values lie in the blocks with the highest maxima."""
    rows, columns = table.shape
    blocks = columns // BLOCK
    if blocks <= count:
        return table.topk(count)
    maxima = table.unfold(1, BLOCK, BLOCK).amax(-1)
    starts = BLOCK * maxima.topk(count, sorted=False).indices
    within = (starts[..., None] + torch.arange(BLOCK, device=table.device)).flatten(1)
    beyond = torch.arange(blocks * BLOCK, columns, device=table.device).expand(rows, -1)
    places = torch.cat([within, beyond], 1)
    best, chosen = table.gather(1, places).topk(count)
    return best, places.gather(1, chosen)
