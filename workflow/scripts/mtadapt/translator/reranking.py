"""Taking another of a search's hypotheses, where the likeliest has failed a check."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from mtadapt.config.schema.decoding import Decoding
from mtadapt.encoding.framing import Framing, Pair
from mtadapt.models.search import Engine, Hypothesis, Request
from mtadapt.translator.flags import faults_of

_SIGNS_OF_SYNTAX = frozenset("%{}<>$&_~\\")


class Reranking:
    """An engine whose best hypothesis is the one with the fewest faults. It takes no primes."""

    def __init__(self, engine: Engine, framing: Framing) -> None:
        self._engine, self._framing = engine, framing
        self.name, self.precision = engine.name, engine.precision

    def search(self, requests: Sequence[Request], decoding: Decoding) -> list[list[Hypothesis]]:
        sources = (self._framing.decode(request.source, 0) for request in requests)
        return [
            sorted(hypotheses, key=partial(self._faults, source))
            for source, hypotheses in zip(
                sources, self._engine.search(requests, decoding), strict=True
            )
        ]

    def piece_scores(self, pairs: Sequence[Pair]) -> list[NDArray[np.float32]]:
        return self._engine.piece_scores(pairs)

    def _faults(self, source: str, hypothesis: Hypothesis) -> tuple[bool, int]:
        text = self._framing.decode(hypothesis.ids)
        invented = _SIGNS_OF_SYNTAX.intersection(text).difference(source)
        faults = list(faults_of(source, text, self._framing.langs))
        return not (text and hypothesis.is_finished), len(faults) + len(invented)
