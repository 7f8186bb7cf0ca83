"""What the server does, whichever protocol asks for it.

A `UserError` from here is the client's fault. A call that is cancelled stops its work.
"""

import asyncio
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from copy import copy
from functools import partial
from threading import Event
from typing import Literal, NamedTuple, TypeVar

from mtadapt.corpora.corrections_log import Entry
from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.corrections.screening import Refusals
from mtadapt.corrections.system import Progress, Receipt
from mtadapt.documents.document_translator import DocumentTranslator
from mtadapt.documents.outcomes import Translation
from mtadapt.errors import UserError
from mtadapt.languages import among, as_tag, remoteness
from mtadapt.server import limits
from mtadapt.server.batching import CHARACTERS_A_TURN, AbandonedError, Lane
from mtadapt.server.reloading import Reloading, UnavailableError
from mtadapt.server.sizing import require_few_parts

TextFormat = Literal["text", "html"]
_LONGEST_TAG = 35
_Result = TypeVar("_Result")


class _Document(NamedTuple):
    content: bytes
    name: str
    format: TextFormat | None = None


class _Queue(NamedTuple):
    """For one size of request: the threads that read and write, and where the model runs."""

    threads: ThreadPoolExecutor
    lane: Lane


class Direction:
    """One system. Its model runs in two lanes at once, so that a sentence waits for no file."""

    def __init__(self, system: Reloading, threads: int = 1) -> None:
        self._system, self.name, self.langs = system, system.name, system.langs
        quick, slow = Lane(threads * CHARACTERS_A_TURN), Lane(threads * CHARACTERS_A_TURN)
        self._short_texts = _Queue(ThreadPoolExecutor(limits.MOST_REQUESTS), quick)
        self._long_texts = _Queue(ThreadPoolExecutor(limits.MOST_TEXTS), slow)
        self._files = _Queue(ThreadPoolExecutor(limits.MOST_FILES_AT_ONCE), slow)
        self._teachers = ThreadPoolExecutor(limits.MOST_REQUESTS)

    def __str__(self) -> str:
        return " to ".join(map(as_tag, self.langs))

    async def translate(
        self, texts: Sequence[str], format_: TextFormat = "text"
    ) -> list[Translation]:
        characters = sum(map(len, texts))
        if len(texts) > limits.MOST_TEXTS or characters > limits.MOST_CHARACTERS:
            raise UserError(
                f"Invalid request: the limit is {limits.MOST_CHARACTERS:,} characters, "
                f"in up to {limits.MOST_TEXTS} texts. Send a file instead."
            )
        is_short = characters <= limits.MOST_QUICK_CHARACTERS
        documents = [_Document(text.encode(), "The text", format_) for text in texts]
        return await self._translated(
            documents, self._short_texts if is_short else self._long_texts
        )

    async def translate_file(self, name: str, content: bytes) -> Translation:
        """The name tells its format."""
        (translation,) = await self._translated([_Document(content, name)], self._files)
        return translation

    async def correct(
        self, pairs: Sequence[SavedPair], origin: str, refusals: Refusals | None = None
    ) -> Receipt:
        """When this returns, the corrections are on the disk, and hold as exact matches.

        `origin` is kept with each, and says where it came from. `refusals` are its reader's.
        """
        system = self._system
        return await self._apart(lambda: system.ready_to_learn().correct(pairs, origin, refusals))

    async def add_terms(
        self, terms: Sequence[tuple[str, str]], origin: str, replace: bool = False
    ) -> Receipt:
        """With `replace`, the origin's other terms are taken back."""
        return await self._apart(lambda: self._system.latest().add_terms(terms, origin, replace))

    async def take_back(self, ids: Collection[str]) -> int:
        return await self._apart(lambda: self._system.latest().take_back(ids))

    async def entries(self, replaced: bool = False) -> list[Entry]:
        """Those in force. With `replaced`, those too that would hold if a later one were gone."""
        return await self._apart(lambda: self._system.latest().entries(replaced))

    async def progress(self) -> Progress:
        return await self._apart(lambda: self._system.latest().progress())

    async def _apart(self, work: Callable[[], _Result]) -> _Result:
        return await asyncio.get_running_loop().run_in_executor(self._teachers, work)

    async def _translated(self, documents: Sequence[_Document], queue: _Queue) -> list[Translation]:
        abandoned = Event()
        in_a_thread = partial(asyncio.get_running_loop().run_in_executor, queue.threads)

        def for_this_request() -> DocumentTranslator:
            with _on_the_system():
                shared = self._system.current().translator()
                model, translator = shared.model.translate, copy(shared)
            in_turns = partial(queue.lane.translate, model, abandoned)
            translator.translate_sentences = _on_the_system()(in_turns)
            return translator

        def translated(translator: DocumentTranslator, document: _Document) -> Translation:
            if abandoned.is_set():
                raise AbandonedError
            if not document.format:
                require_few_parts(document.name, document.content)
            return translator.translate_document(
                *document, "paragraphs", most_sentences=limits.MOST_SENTENCES
            )

        try:
            translator = await in_a_thread(for_this_request)
            return await asyncio.gather(
                *(in_a_thread(partial(translated, translator, each)) for each in documents)
            )
        finally:
            abandoned.set()


@contextmanager
def _on_the_system() -> Iterator[None]:
    """A damaged model or log, or an endpoint that is down, is no fault of the request's."""
    try:
        yield
    except UserError as error:
        raise UnavailableError(str(error)) from error


class Service:
    def __init__(self, directions: Sequence[Direction]) -> None:
        self.directions = list(directions)

    def direction(self, source: str | None, target: str) -> Direction:
        """Find the nearest one to these language tags. No `source` will do if only one can be."""
        source, target = source and source[:_LONGEST_TAG], target[:_LONGEST_TAG]
        offer = f"This translates {', '.join(map(str, self.directions))}."
        fitting = [d for d in self.directions if not source or among(source, [d.langs[0]])]
        if not fitting:
            raise UserError(f"{source} is not supported as the source. {offer}")
        fitting = [d for d in fitting if among(target, [d.langs[1]])]
        if not fitting:
            raise UserError(f"{target} is not supported as the target. {offer}")
        if not source and len({d.langs[0] for d in fitting}) > 1:
            raise UserError(f"Name the source language, as it is not detected. {offer}")
        return min(
            fitting,
            key=lambda d: (
                remoteness(target, d.langs[1]),
                remoteness(source or d.langs[0], d.langs[0]),
            ),
        )
