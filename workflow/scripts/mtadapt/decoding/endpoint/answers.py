"""The answers that a server has given, so that none is asked or paid for twice.

Each process appends to a file of its own, as jobs on several machines may share the folder.
"""

import hashlib
import json
import threading
import uuid
from pathlib import Path
from typing import NamedTuple

from mtadapt.errors import UserError
from mtadapt.store.files import Json

VERSION = 1


class Reply(NamedTuple):
    text: str
    ending: str
    """The server's `finish_reason`, or `TOO_LONG`."""
    prompt_tokens: int = 0
    answer_tokens: int = 0


TOO_LONG = "prompt too long"


def digest_of(request: Json) -> str:
    return hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()[:32]


class StoredAnswers:
    """Holds replies by their requests' digests. The prompts themselves are not kept."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._own = folder, folder / f"{uuid.uuid4().hex}.jsonl"
        self._replies: dict[str, Reply] = {}
        self._bytes_read: dict[Path, int] = {}
        self._lock = threading.Lock()

    def refresh(self) -> None:
        """Read what earlier and other jobs have added."""
        with self._lock:
            for path in sorted(set(self._folder.glob("*.jsonl")) - {self._own}):
                with path.open("rb") as file:
                    file.seek(self._bytes_read.get(path, 0))
                    # A line without its end is still being written, or its job was killed.
                    for line in (line for line in file if line.endswith(b"\n")):
                        self._bytes_read[path] = self._bytes_read.get(path, 0) + len(line)
                        self._take(line, path)

    def get(self, digest: str) -> Reply | None:
        return self._replies.get(digest)

    def add(self, digest: str, reply: Reply) -> None:
        line = json.dumps({"version": VERSION, "request": digest, **reply._asdict()})
        with self._lock, self._own.open("a", encoding="ascii") as file:
            file.write(f"{line}\n")
            self._replies[digest] = reply

    def _take(self, line: bytes, path: Path) -> None:
        """A damaged line costs one request, and no more."""
        try:
            stored = json.loads(line)
            if stored.pop("version") > VERSION:
                raise UserError(f"{path} was written by a later release. Upgrade mtadapt.")
            self._replies.setdefault(stored.pop("request"), Reply(**stored))
        except (ValueError, TypeError, KeyError, AttributeError):
            return
