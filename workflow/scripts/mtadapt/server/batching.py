"""A thread that runs the model in turns, on the sentences of the requests that are waiting."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from itertools import islice
from threading import Condition, Event, Thread
from typing import NamedTuple

from mtadapt.translator.markup.sentences import Sentence
from mtadapt.translator.sentence_translator import Translated, TranslateSentences

CHARACTERS_A_TURN = 4000
"""For each core. They fit one batch of CTranslate2, which leaves its spare worker free."""
# Clients that were answered together ask again together, and the first must not go alone.
_SECONDS_OF_SILENCE, _MOST_SECONDS_WAITED = 0.02, 0.2


class AbandonedError(Exception):
    """Nobody waits for the translation any more."""


class _Turn(NamedTuple):
    model: TranslateSentences
    sentences: Sequence[Sentence]
    abandoned: Event
    result: Future[list[Translated]]

    @property
    def characters(self) -> int:
        return sum(len(sentence.text) for sentence in self.sentences)


class Lane:
    """Requests take turns in it, in their order. Short ones share a turn."""

    def __init__(self, characters_a_turn: int) -> None:
        self._room = characters_a_turn
        self._waiting, self._arrival = deque[_Turn](), Condition()
        Thread(target=self._work, daemon=True).start()

    def __len__(self) -> int:
        """How many requests wait for a turn."""
        return len(self._waiting)

    def translate(
        self, model: TranslateSentences, abandoned: Event, sentences: Sequence[Sentence]
    ) -> list[Translated]:
        """For any thread. It returns once the sentences are translated."""
        translated: dict[int, Translated] = {}
        for numbers in self._in_turns(sentences):
            turn = _Turn(model, [sentences[number] for number in numbers], abandoned, Future())
            with self._arrival:
                self._waiting.append(turn)
                self._arrival.notify()
            translated.update(zip(numbers, turn.result.result(), strict=True))
        return [translated[number] for number in range(len(sentences))]

    def _in_turns(self, sentences: Sequence[Sentence]) -> Iterator[list[int]]:
        """Sentences of one length go together, as a batch is padded to its longest."""
        numbers: list[int] = []
        for length, number in sorted((len(s.text), n) for n, s in enumerate(sentences)):
            if numbers and (len(numbers) + 1) * length > self._room:
                yield numbers
                numbers = []
            numbers.append(number)
        if numbers:
            yield numbers

    def _work(self) -> None:
        while True:
            self._answer(self._next_turns())

    def _next_turns(self) -> list[_Turn]:
        with self._arrival:
            self._arrival.wait_for(lambda: self._waiting)
            deadline = time.monotonic() + _MOST_SECONDS_WAITED
            while self._arrival.wait(_SECONDS_OF_SILENCE) and time.monotonic() < deadline:
                pass
            turns: list[_Turn] = []
            room = self._room
            while self._waiting:
                turn = self._waiting[0]
                if turn.abandoned.is_set():
                    turn.result.set_exception(AbandonedError())
                elif not turns or (turn.model == turns[0].model and turn.characters <= room):
                    turns.append(turn)
                    room -= turn.characters
                else:
                    break
                self._waiting.popleft()
            return turns

    def _answer(self, turns: Sequence[_Turn]) -> None:
        if not turns:
            return
        try:
            answers = iter(turns[0].model([s for turn in turns for s in turn.sentences]))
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
