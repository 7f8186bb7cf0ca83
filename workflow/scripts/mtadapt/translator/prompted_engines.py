"""Engines that put a sentence into a prompt, and cut its translation out of the answer."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mtadapt.config.schema.decoding import Decoding, Precision
from mtadapt.encoding.framing import Framing, Pair
from mtadapt.encoding.prompts.chatter import translation_in
from mtadapt.encoding.prompts.prompter import Task
from mtadapt.models.search import Engine, Hypothesis, Request

_MOST_REMEMBERED = 8192


class Completion(NamedTuple):
    """What a language model wrote after a prompt."""

    text: str
    is_finished: bool
    log_probability: float = 0.0


class PromptedEngine(ABC):
    """Takes framed sentences as any engine does, so that nothing above it knows of prompts."""

    name: str
    precision: Precision | None

    def __init__(self, framing: Framing) -> None:
        assert framing.prompter
        self._framing, self._prompter = framing, framing.prompter
        self._answered: dict[tuple[Task, Decoding], list[Completion]] = {}
        """A second try often asks the very same, which could only give the same."""

    def search(self, requests: Sequence[Request], decoding: Decoding) -> list[list[Hypothesis]]:
        tasks = [
            self._framing.task(request.source, request.prefix)._replace(hints=request.hints)
            for request in requests
        ]
        ask = self._complete if decoding.sampling else self._complete_once
        return [
            [self._hypothesis(task, completion) for completion in completions]
            for task, completions in zip(tasks, ask(tasks, decoding), strict=True)
        ]

    @abstractmethod
    def piece_scores(self, pairs: Sequence[Pair]) -> list[NDArray[np.float32]]: ...

    @abstractmethod
    def _complete(self, tasks: Sequence[Task], decoding: Decoding) -> list[list[Completion]]:
        """Return the model's answers to each task, best first."""

    def _complete_once(self, tasks: Sequence[Task], decoding: Decoding) -> list[list[Completion]]:
        known = {task: self._answered.get((task, decoding), []) for task in tasks}
        new = [task for task in known if not known[task]]
        known.update(zip(new, self._complete(new, decoding), strict=True))
        if len(self._answered) > _MOST_REMEMBERED:
            self._answered = {}
        self._answered.update({(task, decoding): known[task] for task in new})
        return [known[task] for task in tasks]

    def _hypothesis(self, task: Task, completion: Completion) -> Hypothesis:
        kept = translation_in(completion.text, task.source, self._framing.langs)
        is_finished = completion.is_finished or kept.has_chatter_after
        ids = self._framing.encode([kept.text], 1)[0] if kept.text else []
        return Hypothesis(ids, completion.log_probability, is_finished)


class LanguageModelEngine(PromptedEngine):
    """Prompts a model that runs here, on an engine that continues ids."""

    def __init__(self, engine: Engine, framing: Framing) -> None:
        super().__init__(framing)
        self._engine, self.name, self.precision = engine, engine.name, engine.precision

    def piece_scores(self, pairs: Sequence[Pair]) -> list[NDArray[np.float32]]:
        prompted = []
        for source, target in pairs:
            fitted = self._framing.fitted(self._framing.task(source, ()))
            prompted.append(Pair(fitted.ids, target))
        return self._engine.piece_scores(prompted)

    def _complete(self, tasks: Sequence[Task], decoding: Decoding) -> list[list[Completion]]:
        in_a_line = self._prompter.answers_in_a_line
        requests = [
            Request(fitted.ids, fitted.room, stops_at_line_break=in_a_line)
            for fitted in map(self._framing.fitted, tasks)
        ]
        found = self._engine.search(requests, decoding) if requests else []
        return [list(map(self._completion, hypotheses)) for hypotheses in found]

    def _completion(self, hypothesis: Hypothesis) -> Completion:
        text = self._framing.decode(hypothesis.ids)
        if self._prompter.answers_in_a_line:
            text = text.partition("\n")[0]
        return Completion(text, hypothesis.is_finished, hypothesis.log_probability)
