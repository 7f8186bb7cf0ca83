"""Translating with a language model behind a server."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mtadapt.config.schema.decoding import Decoding
from mtadapt.config.schema.endpoints import Endpoint
from mtadapt.decoding.endpoint.answers import TOO_LONG, Reply
from mtadapt.decoding.endpoint.session import Session
from mtadapt.encoding.framing import Framing, Pair
from mtadapt.encoding.prompts.prompter import Task
from mtadapt.encoding.symbols import ENDPOINT
from mtadapt.errors import UserError
from mtadapt.store.artefacts import SPEC
from mtadapt.store.files import Json, read_manifest
from mtadapt.translator.prompted_engines import Completion, PromptedEngine

log = logging.getLogger(__name__)

ANSWERS = "answers"
"""The folder, beside a project's store, that holds its endpoints' answers."""
_BYTES_A_PIECE = 3
_FITS_ANY_MODEL = 200
"""In characters. A longer source that the server refuses is tried in halves."""
_UNFINISHED = ("length", "content_filter", TOO_LONG)


class EndpointEngine(PromptedEngine):
    name, precision = "endpoint", None

    def __init__(self, bundle: Path, framing: Framing) -> None:
        super().__init__(framing)
        self._endpoint = Endpoint(**read_manifest(bundle / ENDPOINT)["endpoint"])
        # An export's bundle lies in no project, and nothing is written into an export.
        is_stored = (bundle / SPEC).exists()
        self.session = Session(
            self._endpoint, bundle.absolute().parents[2] / ANSWERS if is_stored else None
        )

    def piece_scores(self, pairs: Sequence[Pair]) -> list[NDArray[np.float32]]:
        raise UserError(f"The endpoint {self._endpoint.url} cannot score a given translation.")

    def _complete(self, tasks: Sequence[Task], decoding: Decoding) -> list[list[Completion]]:
        """Only the server knows its model's length, so a prompt is shortened when it says so."""
        forms = [task.ever_shorter() for task in tasks]
        due, replies = dict(enumerate(map(next, forms))), dict[int, Reply]()
        while due:
            requests = [self._request(task, decoding) for task in due.values()]
            replies.update(zip(due, self.session.replies(requests), strict=True))
            too_long = [
                number
                for number, request in zip(due, requests, strict=True)
                if _lacked_room(request, replies[number])
            ]
            if too_long:
                log.warning(f"{len(too_long):,} prompt(s) were too long for the server")
            due = {number: task for number in too_long if (task := next(forms[number], None))}
        for number, reply in replies.items():
            if reply.ending == TOO_LONG and len(tasks[number].source) < _FITS_ANY_MODEL:
                raise UserError(
                    f"The endpoint {self._endpoint.url} has no room for even a short sentence. "
                    "Give the server a longer context, or shorten `prompt` or `max_tokens`."
                )
        if cut := sum(reply.ending == "length" for reply in replies.values()):
            log.warning(
                f"{cut:,} of {len(tasks):,} answer(s) were cut off. "
                "A model that reasons needs more `max_tokens`, under `endpoint.options`."
            )
        return [[self._completion(replies[number])] for number in range(len(tasks))]

    def _request(self, task: Task, decoding: Decoding) -> Json:
        body, opening = self._prompter.prompt(task)
        pieces, sampling = len(task.source.encode()) // _BYTES_A_PIECE, decoding.sampling
        request: Json = {"temperature": 0, "max_tokens": self._prompter.room_for_answer(pieces)}
        if sampling:
            request |= sampling.model_dump()
        if isinstance(body, str):
            request |= {"prompt": body + opening, "stop": ["\n"]}
        else:
            # The protocol has no way to begin the model's answer for it.
            request["messages"] = body
        request |= {"model": self._endpoint.model, **self._endpoint.options}
        left_out = self._endpoint.leave_out
        return {k: value for k, value in request.items() if value is not None and k not in left_out}

    def _completion(self, reply: Reply) -> Completion:
        text, is_finished = reply.text, reply.ending not in _UNFINISHED
        if self._prompter.template.chat:
            return Completion(text.lstrip().removeprefix(self._prompter.opening), is_finished)
        # Not every server heeds `stop`.
        line, line_break, _ = text.partition("\n")
        return Completion(line, is_finished or bool(line_break))


def _lacked_room(request: Json, reply: Reply) -> bool:
    """llama.cpp takes a prompt that only just fits, and cuts the answer off before its limit."""
    is_cut_early = 0 < reply.answer_tokens < request.get("max_tokens", 0)
    return reply.ending == TOO_LONG or (reply.ending == "length" and is_cut_early)
