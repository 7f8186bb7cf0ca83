"""Translated files, which wait in memory until they are fetched."""

import secrets
import time
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from mtadapt.documents.deliveries import translated_suffix
from mtadapt.server.limits import MOST_BYTES_KEPT, SECONDS_KEPT


class Download(NamedTuple):
    name: str
    content: bytes
    made_at: float


def translated_name(name: str, langs: Sequence[str]) -> str:
    """`guide.en.html` becomes `guide.fr.html`."""
    file, (source, target) = PurePosixPath(name), langs
    return f"{file.stem.removesuffix(f'.{source}')}.{target}{translated_suffix(file)}"


class Downloads:
    def __init__(self) -> None:
        self._files: dict[str, Download] = {}

    def add(self, name: str, content: bytes) -> str:
        """Returns a token that nobody can guess."""
        token = secrets.token_urlsafe(24)
        self._files[token] = Download(name, content, time.monotonic())
        self._forget()
        return token

    def get(self, token: str) -> Download | None:
        self._forget()
        return self._files.get(token)

    def _forget(self) -> None:
        size = sum(len(file.content) for file in self._files.values())
        for token, file in list(self._files.items()):
            if size > MOST_BYTES_KEPT or time.monotonic() - file.made_at > SECONDS_KEPT:
                size -= len(self._files.pop(token).content)
