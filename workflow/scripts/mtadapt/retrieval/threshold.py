"""Choosing, on a dev set, the similarity from which a line is primed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mtadapt.metrics import SIGNIFICANT
from mtadapt.metrics.resampling import paired_p
from mtadapt.metrics.scores import bleu, scored

# Thresholds are tried at these shares of the lines, as each retriever has a scale of its own.
QUANTILES = np.arange(0, 1, 0.05)


class Trial(NamedTuple):
    min_sim: float | None
    """None primes no line."""
    lines_primed: int
    bleu: float


class Choice(NamedTuple):
    chosen: Trial
    p: float
    """Of the best trial against priming no line."""
    trials: list[Trial]


@dataclass(frozen=True)
class DevSet:
    similarities: NDArray[np.float32]
    """Of each line's nearest neighbour."""
    primed: Sequence[str]
    unprimed: Sequence[str]
    references: Sequence[str]
    lang: str

    def choose(self) -> Choice:
        """A gain that may be chance is no reason to prime."""
        found = self.similarities[np.isfinite(self.similarities)].astype(float)
        edges = np.floor(np.quantile(found, QUANTILES) * 1000) / 1000 if len(found) else found
        trials = list(map(self._try, [None, *np.unique(edges)[::-1].tolist()]))
        best = max(trials, key=lambda trial: trial.bleu)
        outputs = self._outputs(self._reaching(best.min_sim))
        both = (self.unprimed, outputs)
        p = paired_p(*(scored("bleu", own, [self.references], self.lang) for own in both))
        return Choice(best if p < SIGNIFICANT else trials[0], p, trials)

    def _try(self, min_sim: float | None) -> Trial:
        reaching = self._reaching(min_sim)
        score = bleu(self._outputs(reaching), self.references, self.lang)
        return Trial(min_sim, int(reaching.sum()), score)

    def _reaching(self, min_sim: float | None) -> NDArray[np.bool_]:
        return self.similarities >= np.float32(np.inf if min_sim is None else min_sim)

    def _outputs(self, is_primed: NDArray[np.bool_]) -> list[str]:
        return [(self.primed if own else self.unprimed)[n] for n, own in enumerate(is_primed)]
