"""ModernMT's memories, each of which is the corrections and terms that came in under its id.

The logs are all that is stored: an entry's origin names its memory and its unit.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple
from urllib.parse import quote, unquote

from starlette.exceptions import HTTPException

from mtadapt.corpora.corrections_log import Entry, Kind
from mtadapt.server.service import Direction, Service

_ORIGIN = re.compile(r"modernmt/(\d+)/([^/]*)/[^/]*")
_MOST_EMPTY = 1000


class Memory(NamedTuple):
    id: int
    name: str
    created: str

    def origin(self, unit: str = "") -> str:
        return f"modernmt/{self.id}/{quote(self.name, safe=': ')}/{quote(unit, safe=': ')}"


class Memories:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._created: dict[int, Memory] = {}
        """In this run. One that is still empty is in no log."""

    def create(self, name: str, external_id: str) -> Memory:
        """A name keeps its id, so that a client that tries again leaves no twin behind."""
        id_ = zlib.crc32(f"{name}\0{external_id}".encode()) >> 1
        self._created = dict(list(self._created.items())[-_MOST_EMPTY:])
        return self._created.setdefault(id_, Memory(id_, name, _now()))

    async def all(self) -> dict[int, Memory]:
        memories = dict(self._created)
        for *_, memory in await self._entries():
            memories.setdefault(memory.id, memory)
        return memories

    async def existing(self, id_: int) -> Memory:
        memory = (await self.all()).get(id_)
        if not memory:
            raise HTTPException(404, f"There is no memory {id_}.")
        return memory

    async def to_fill(self, id_: int) -> Memory:
        """Any id will do, as a memory that was empty at a restart has been forgotten."""
        return (await self.all()).get(id_) or Memory(id_, str(id_), _now())

    async def delete(self, memory: Memory) -> None:
        ids = defaultdict[Direction, list[str]](list)
        for direction, entry, holder in await self._entries():
            if holder.id == memory.id:
                ids[direction].append(entry.id)
        for direction, of_direction in ids.items():
            await direction.take_back(of_direction)
        self._created.pop(memory.id, None)

    async def _entries(self) -> list[tuple[Direction, Entry, Memory]]:
        entries = []
        for direction in self._service.directions:
            for entry in await direction.entries(replaced=True):
                if found := _ORIGIN.fullmatch(entry.origin):
                    memory = Memory(int(found[1]), unquote(found[2]), entry.time)
                    entries.append((direction, entry, memory))
        return entries


async def keep_only(direction: Direction, kind: Kind, origin: str, pair: Sequence[str]) -> None:
    """Take back the earlier versions of a unit. The log may have tidied the pair's spaces."""
    entries = await direction.entries(replaced=True)
    of_the_unit = (entry for entry in entries if (entry.kind, entry.origin) == (kind, origin))
    await direction.take_back([e.id for e in of_the_unit if _bare(e.pair[:2]) != _bare(pair)])


def _bare(pair: Sequence[str]) -> list[str]:
    return ["".join(side.split()) for side in pair]


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
