"""The log of the corrections and terms that a system was taught: JSON Lines, only ever added to.

The first line has the format's version and the languages. Each other line is a correction, a term,
or the taking back of some. Ids are random, so that two copies of a log merge by keeping all lines.
"""

import fcntl
import json
import os
import secrets
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from threading import RLock
from typing import IO, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, TypeAdapter

from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.errors import UserError
from mtadapt.store.files import check_format

VERSION = 1
Kind = Literal["correction", "term"]


class Entry(NamedTuple):
    id: str
    kind: Kind
    pair: SavedPair
    origin: str
    """The file or the client that it came from."""
    time: str
    line: int


class _Header(BaseModel):
    format: int
    langs: tuple[str, str]


class _Taught(BaseModel):
    model_config = ConfigDict(extra="forbid")
    id: str
    kind: Kind
    source: str
    target: str
    context: str | None = None
    plural: tuple[str, str, int] | None = None
    spellings: tuple[tuple[str, str], ...] = ()
    origin: str
    time: str


class _TakenBack(BaseModel):
    taken_back: list[str]
    time: str


_Record = _Taught | _TakenBack | _Header
_RECORD = TypeAdapter[_Record](_Record)


class Contents:
    """What a log held at one moment."""

    def __init__(self, standing: Sequence[Entry] = (), langs: Sequence[str] = ()) -> None:
        self.standing, self.langs = standing, langs
        """All that was not taken back, the oldest first, even if a later entry replaces it."""

    @cached_property
    def _latest(self) -> dict[Hashable, Entry]:
        """An entry that only repeats the one in force waits for that one to be taken back."""
        latest: dict[Hashable, Entry] = {}
        for entry in self.standing:
            subject = subject_of(entry.kind, entry.pair)
            if subject not in latest or not _repeats(entry.pair, latest[subject].pair):
                latest[subject] = entry
        return latest

    def in_force(self, kind: Kind | None = None) -> list[Entry]:
        """The latest entry for each source, context and plural form, the oldest first."""
        entries = (entry for entry in self._latest.values() if kind in (None, entry.kind))
        return sorted(entries, key=lambda entry: entry.line)

    def pairs(self, kind: Kind) -> list[SavedPair]:
        return [entry.pair for entry in self.in_force(kind)]

    def has(self, kind: Kind, pair: SavedPair) -> bool:
        """Whether this very translation is in force, and for no fewer contexts."""
        latest = self._latest.get(subject_of(kind, pair))
        return bool(latest and _repeats(pair, latest.pair))


def _repeats(pair: SavedPair, earlier: SavedPair) -> bool:
    is_the_same = (earlier.target, *earlier.spellings) == (pair.target, *pair.spellings)
    return is_the_same and earlier.context in (None, pair.context)


def subject_of(kind: Kind, pair: SavedPair) -> Hashable:
    """What two entries share if the later replaces the earlier."""
    if pair.plural:
        return kind, pair.context or "", pair.plural
    # Spaces and line ends count, as `Name:` and `Name: ` may be two messages of one catalogue.
    return kind, pair.context or "", pair.spellings[0][0] if pair.spellings else pair.source


def parsed(content: bytes, name: object) -> Contents:
    reader = _Reader(name)
    reader.read(content)
    return reader.contents


class _Reader:
    """Reads each line of a growing log once."""

    def __init__(self, name: object) -> None:
        self._name, self.whole, self.contents = name, b"", Contents()
        """`whole` is the log as far as it was read, which leaves out a torn last line."""

    def read(self, content: bytes) -> None:
        # An editor or a checkout may have replaced the file.
        if not content.startswith(self.whole):
            self.whole, self.contents = b"", Contents()
        *lines, last = content[len(self.whole) :].split(b"\n")
        if not _is_torn(last):
            lines.append(last)
        else:
            content = content[: len(content) - len(last)]
        if lines:
            self.contents = self._with(lines, self.whole.count(b"\n") + 1)
        self.whole = content

    def _with(self, lines: Sequence[bytes], first: int) -> Contents:
        standing, langs = {entry.id: entry for entry in self.contents.standing}, self.contents.langs
        for number, line in enumerate(lines, first):
            record = self._record(line, number) if line.strip() else None
            if isinstance(record, _Header):
                check_format(record.format, Path(str(self._name)), VERSION)
                if langs and langs != record.langs:
                    raise self._fault(number, "a log of another direction starts here")
                langs = record.langs
            elif record and not langs:
                raise self._fault(number, "the line with the log's format and languages is missing")
            elif isinstance(record, _TakenBack):
                for id_ in record.taken_back:
                    standing.pop(id_, None)
            elif record:
                pair = SavedPair(
                    record.source, record.target, record.context, record.plural, record.spellings
                )
                entry = Entry(record.id, record.kind, pair, record.origin, record.time, number)
                if standing.setdefault(entry.id, entry).pair != pair:
                    raise self._fault(number, f"an earlier entry has the id {entry.id} too")
        return Contents(list(standing.values()), langs)

    def _record(self, line: bytes, number: int) -> _Record:
        try:
            return _RECORD.validate_json(line.removeprefix(b"\xef\xbb\xbf"))
        except ValueError:
            raise self._fault(number, "this is no entry of a log of corrections") from None

    def _fault(self, line: int, problem: str) -> UserError:
        return UserError(f"{self._name}, line {line}: {problem}. Repair the file, or restore it.")


def _is_torn(last: bytes) -> bool:
    """Whether what follows the last line's end is what a killed writer leaves, and may be cut off.

    An editor may have dropped that end, or have ended every line with a carriage return.
    """
    if last[:1] not in (b"", b"{", b"\0") or b"\r" in last:
        return False
    try:
        json.loads(last)
    except (ValueError, RecursionError):
        return True
    return False


class Log:
    """Any number of threads and processes may read and write one log."""

    def __init__(self, path: Path, langs: Sequence[str]) -> None:
        self.path, self._langs = path, (langs[0], langs[1])
        self._reader, self._lock = _Reader(path), RLock()
        self._version: tuple[int, ...] | None = None

    def contents(self) -> Contents:
        """As the file is now. This is the same object for as long as the file stays the same."""
        with self._lock:
            try:
                if _version_of(self.path.stat()) != self._version:
                    with self.path.open("rb", buffering=0) as file:
                        fcntl.flock(file, fcntl.LOCK_SH)
                        self._read(file)
            except FileNotFoundError:
                self._version = None
                self._reader.read(b"")
            return self._reader.contents

    def add(
        self, kind: Kind, pairs: Iterable[SavedPair], origin: str, replaces: bool = False
    ) -> list[Entry]:
        """Log the pairs, and once they are on the disk, return the entries that came into force.

        If it `replaces` the origin's earlier entries of this kind, the others are taken back.
        """
        latest = list({subject_of(kind, pair): pair for pair in pairs}.values())
        if not latest and not (replaces and self.path.exists()):
            return []
        given = {pair[:2] for pair in latest}
        with self._writing() as (contents, records):
            of_origin = [e for e in contents.standing if (e.kind, e.origin) == (kind, origin)]
            stale = {e.id for e in of_origin if replaces and e.pair[:2] not in given}
            if stale:
                records.append(_TakenBack(taken_back=sorted(stale), time=_now()))
            rest = Contents([entry for entry in contents.standing if entry.id not in stale])
            # Two files may share a pair, which must stay when one of them is taken back.
            had = {entry.pair[:2] for entry in of_origin}
            new = [
                _taught(kind, pair, origin)
                for pair in latest
                if not rest.has(kind, pair) or pair[:2] not in had
            ]
            records.extend(new)
        ids = {record.id for record in new}
        return [entry for entry in self.contents().in_force() if entry.id in ids]

    def take_back(self, ids: Collection[str]) -> list[Entry]:
        """Return those of the entries that still stood. What they replaced holds again."""
        if not self.path.exists():
            return []
        wanted = set(ids)
        with self._writing() as (contents, records):
            found = [entry for entry in contents.standing if entry.id in wanted]
            if found:
                records.append(_TakenBack(taken_back=[entry.id for entry in found], time=_now()))
        return found

    @contextmanager
    def _writing(self) -> Iterator[tuple[Contents, list[_Record]]]:
        """Yield the contents, which nobody else can change, and a list for the lines to add."""
        with self._lock, self.path.open("a+b", buffering=0) as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            self._read(file)
            contents, records = self._reader.contents, list[_Record]()
            yield contents, records
            if records and not contents.langs:
                records.insert(0, _Header(format=VERSION, langs=self._langs))
            whole = self._reader.whole
            lines = "".join(f"{r.model_dump_json(exclude_defaults=True)}\n" for r in records)
            lacks_an_end = lines and whole and not whole.endswith(b"\n")
            self._append(file, len(whole), ("\n" if lacks_an_end else "") + lines)
            self._read(file)

    def _append(self, file: IO[bytes], after: int, text: str) -> None:
        """It syncs even with no text, as a killed writer's lines may now count as logged."""
        try:
            if os.fstat(file.fileno()).st_size > after:
                file.truncate(after)
            unwritten = memoryview(text.encode())
            while unwritten:
                unwritten = unwritten[file.write(unwritten) :]
            os.fsync(file.fileno())
            _sync_folder(self.path.parent)
        except OSError as error:
            file.truncate(after)
            error.filename = str(self.path)
            raise

    def _read(self, file: IO[bytes]) -> None:
        file.seek(0)
        self._reader.read(file.read())
        langs = self._reader.contents.langs
        if langs and langs != self._langs:
            raise UserError(
                f"{self.path} holds {'-'.join(langs)} corrections, but its system translates "
                f"{'-'.join(self._langs)}. Move the file away, or rename the system."
            )
        self._version = _version_of(os.fstat(file.fileno()))


def _taught(kind: Kind, pair: SavedPair, origin: str) -> _Taught:
    return _Taught(
        id=secrets.token_hex(6),
        kind=kind,
        source=pair.source,
        target=pair.target,
        context=pair.context,
        plural=pair.plural,
        spellings=tuple(pair.spellings),
        origin=origin.encode(errors="replace").decode(),
        time=_now(),
    )


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _version_of(stat: os.stat_result) -> tuple[int, ...]:
    return stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


def _sync_folder(folder: Path) -> None:
    """A new file's name is on the disk only then."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
