"""A system's learnt model on disk. It is a copy, which the log can always make again.

Each save fills a new folder, and then replaces the manifest, which names that folder. So a reader
sees one whole model, whenever the writer is killed.
"""

import fcntl
import os
import secrets
import weakref
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

import xxhash
from pydantic import BaseModel, ValidationError

from mtadapt.corpora.corrections_log import Contents, Entry
from mtadapt.corpora.text import exact_hash
from mtadapt.corrections.teaching import LEARNT, Teaching
from mtadapt.installation import LEARNING_VERSION
from mtadapt.models import bundle
from mtadapt.store import locks
from mtadapt.store.files import readable_manifest, remove, write_manifest

MANIFEST = "learnt.json"
VERSION = 1
"""Raise it after a change to these files. They are then made again."""


class Record(BaseModel):
    model: str | None = None
    """The bundle's folder. None for as long as no step was kept."""
    checksums: dict[str, str] = {}
    learnt: frozenset[str] = frozenset()
    """The marks of the corrections that the model has learnt."""
    passed_over: dict[str, str] = {}
    """For the mark of each correction that is to leave no trace in it, the reason."""

    def fits(self, contents: Contents) -> bool:
        """Whether the model has learnt nothing that was since taken back or edited."""
        return self.learnt <= set(map(mark_of, contents.standing))

    def pending(self, contents: Contents) -> list[Entry]:
        done = self.learnt.union(self.passed_over)
        return [entry for entry in contents.in_force("correction") if mark_of(entry) not in done]


def mark_of(entry: Entry) -> str:
    return f"{exact_hash([entry.id, entry.pair.source, entry.pair.target]):016x}"


class Learnt:
    """A saved state. Its model is not deleted for as long as this object lives."""

    def __init__(self, record: Record | None = None, folder: Path = Path()) -> None:
        self.record = record or Record()
        self.model = folder / self.record.model if self.record.model else None
        if self.model:
            descriptor = os.open(self.model / locks.LOCK, os.O_RDONLY)
            weakref.finalize(self, os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_SH)


class LearntFolder:
    def __init__(self, folder: Path) -> None:
        self.folder, self.manifest = folder, folder / MANIFEST

    @classmethod
    def of(cls, teaching: Teaching) -> "LearntFolder":
        """Another trained model, or other dev and test sets, give another folder."""
        models = [(f.name, (f / bundle.MANIFEST).read_text("utf-8")) for f in teaching.trained]
        sets = [held.folder.name for held in (*teaching.protected, *teaching.guard)]
        key = xxhash.xxh3_64_hexdigest(repr((VERSION, LEARNING_VERSION, models, sets)).encode())
        return cls(teaching.learnt_root / f"{teaching.name}-{key[:12]}")

    @classmethod
    def all_in(cls, results: Path) -> list["LearntFolder"]:
        return list(map(cls, sorted((results / LEARNT).glob("*/"))))

    def is_in_use(self) -> bool:
        """Whether a process learns in it, or translates with one of its models."""
        with ExitStack() as held:
            folders = (self.folder, *self.folder.glob("*/"))
            return not all(held.enter_context(locks.alone_in(folder)) for folder in folders)

    def size(self) -> int:
        return sum(path.stat().st_size for path in _files(self.folder))

    def record(self) -> Record | None:
        """None if the manifest is missing or damaged."""
        content = readable_manifest(self.manifest)
        with suppress(ValidationError):
            return None if content is None else Record(**content)
        return None

    def open(self) -> Learnt | None:
        """None if anything is missing or damaged."""
        tried = None
        # A writer may replace the model between our two reads.
        while (record := self.record()) and record != tried:
            tried = record
            with suppress(FileNotFoundError):
                learnt = Learnt(record, self.folder)
                if not self._damaged_in(record):
                    return learnt
        return None

    def damaged_files(self) -> list[Path]:
        if not self.manifest.exists() or self.open():
            return []
        record = self.record()
        if not record:
            return [self.manifest]
        return self._damaged_in(record) or [self.folder / str(record.model) / locks.LOCK]

    def save(self, record: Record, write_model: Callable[[Path], None] | None) -> Record:
        """Without `write_model`, the record keeps its model. The caller holds the folder's lock."""
        self.tidy()
        if write_model:
            model = self.folder / f"model.{secrets.token_hex(4)}"
            model.mkdir()
            try:
                write_model(model)
            except BaseException:
                remove(model)
                raise
            checksums = {str(path.relative_to(model)): _checksum(path) for path in _files(model)}
            (model / locks.LOCK).touch()
            record = record.model_copy(update={"model": model.name, "checksums": checksums})
        write_manifest(self.manifest, record.model_dump(mode="json"))
        return record

    def tidy(self) -> None:
        """Delete the earlier models that nobody reads, and what a killed writer left."""
        record = self.record()
        kept = (locks.LOCK, MANIFEST, record and record.model)
        for path in self.folder.iterdir():
            if path.is_dir() and path.name not in kept:
                with locks.alone_in(path) as is_unread:
                    if is_unread:
                        remove(path)
            elif path.name not in kept:
                remove(path)

    def _damaged_in(self, record: Record) -> list[Path]:
        model = self.folder / (record.model or "")
        paths = {model / name: checksum for name, checksum in record.checksums.items()}
        return [path for path in paths if not path.is_file() or _checksum(path) != paths[path]]


def _files(folder: Path) -> Iterable[Path]:
    return (path for path in sorted(folder.rglob("*")) if path.is_file())


def _checksum(path: Path) -> str:
    """Not SHA-256, which is too slow for a model that is saved every few seconds."""
    digest = xxhash.xxh3_128()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()
