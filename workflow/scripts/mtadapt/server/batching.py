"""One thread runs the model, on the sentences of all the requests that are waiting."""

import time
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from itertools import islice
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NamedTuple

from mtadapt.corpora.text import batched
from mtadapt.translator.markup.sentences import Sentence
from mtadapt.translator.sentence_translator import Translated, TranslateSentences

SENTENCES_A_TURN = 32
"""Of one request, so that a long document does not keep the others waiting to its end."""
# Clients that were answered together ask again together, and the first must not go alone.
_SECONDS_OF_SILENCE, _MOST_SECONDS_WAITED = 0.02, 0.2


class _Turn(NamedTuple):
    sentences: Sequence[Sentence]
    result: Future[list[Translated]]


class Batcher:
    model: TranslateSentences
    """What translates a batch. It may be replaced at any time."""

    def __init__(self) -> None:
        self._waiting = SimpleQueue[_Turn]()
        Thread(target=self._work, daemon=True).start()

    def translate(self, sentences: Sequence[Sentence]) -> list[Translated]:
        """For any thread. It returns once the sentences are translated."""
        translated = []
        for batch in batched(sentences, SENTENCES_A_TURN):
            turn = _Turn(batch, Future())
            self._waiting.put(turn)
            translated += turn.result.result()
        return translated

    def _work(self) -> None:
        while True:
            turns, deadline = [self._waiting.get()], time.monotonic() + _MOST_SECONDS_WAITED
            with suppress(Empty):
                while time.monotonic() < deadline:
                    turns.append(self._waiting.get(timeout=_SECONDS_OF_SILENCE))
            self._answer(turns)

    def _answer(self, turns: Sequence[_Turn]) -> None:
        try:
            answers = iter(self.model([sentence for turn in turns for sentence in turn.sentences]))
        except Exception as error:
            if len(turns) == 1:
                turns[0].result.set_exception(error)
                return
            # Only the request that caused it should fail.
            for turn in turns:
                self._answer([turn])
            return
        for turn in turns:
            turn.result.set_result(list(islice(answers, len(turn.sentences))))
