"""Opening the server's translator again when a glossary or a memory is edited, added or removed."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Lock

from mtadapt.documents.document_translator import DocumentTranslator
from mtadapt.errors import UserError

log = logging.getLogger(__name__)

Watched = Callable[[], Sequence[Path]]
"""Lists the files to watch, which change as files come to fit a pattern."""


class UnreadableError(Exception):
    """An edit has left a watched file unusable. Its old content is not served in its place."""


class Reloading:
    def __init__(self, open_translator: Callable[[], DocumentTranslator], watched: Watched) -> None:
        self._open, self._watched, self._lock = open_translator, watched, Lock()
        self._versions = _versions(watched)
        self._translator: DocumentTranslator | None = self._opened()
        self.langs = self._translator.langs
        self.name = "-".join(self.langs)

    def current(self) -> DocumentTranslator:
        """A translator with the files as they are now, for any thread to use."""
        with self._lock:
            versions = _versions(self._watched)
            if versions != self._versions:
                self._versions, self._translator = versions, None
                try:
                    self._translator = self._opened()
                except (UserError, OSError) as error:
                    log.error(f"error: {error} Nothing is translated until that is corrected.")
            if not self._translator:
                raise UnreadableError(
                    "The glossary or the memory was edited, and cannot be read. "
                    "The server's log says why."
                )
            return self._translator

    def _opened(self) -> DocumentTranslator:
        translator = self._open()
        _ = translator.model
        return translator


def _versions(watched: Watched) -> list[tuple[object, ...]] | None:
    """None while a file is away, as when an editor replaces it."""
    try:
        stats = {path: path.stat() for path in watched()}
    except (UserError, OSError):
        return None
    return [(path, s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for path, s in stats.items()]
