"""The files that a user's function read in each job, which no plan can know beforehand.

A key stands for those files as its job found them. Once they differ, the plan goes on to a key
made of that key and of the files as they are now. So an undone edit leads back to the first key.
"""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from mtadapt.errors import UserError
from mtadapt.own_code.reads import Reads, digest_of_matches, signature
from mtadapt.own_code.source import digest_of_module
from mtadapt.own_code.watching import watching
from mtadapt.store.artefacts import Artefact
from mtadapt.store.digests import sha256_of
from mtadapt.store.files import readable_manifest, write_manifest


class Traces:
    """They lie outside the artefacts, as what was made from an artefact outlasts its pruning."""

    def __init__(self, store: Path, digest: Callable[[Path], str] = sha256_of) -> None:
        self._folder, self._digest = store / "traces", digest
        self._traced = {path.stem for path in self._folder.glob("*.json")}
        self._digest_once = cache(self.digest)

    def current_key(self, key: str) -> str:
        """The key that stands for this job with its files as they are now."""
        while key in self._traced:
            trace = self._read(key)
            present = trace and self._as_now(trace)
            if trace and trace == present:
                break
            hashed = json.dumps([key, present and asdict(present)], sort_keys=True)
            key = hashlib.sha256(hashed.encode()).hexdigest()[: len(key)]
        return key

    def changed(self, key: str) -> list[str]:
        """The files and patterns that differ from what this key's job found."""
        trace = self._read(key)
        if not trace:
            return []
        present = self._as_now(trace)
        return [
            *(name for name in trace.files if trace.files[name] != present.files[name]),
            *(name for name in trace.searches if trace.searches[name] != present.searches[name]),
        ]

    def files(self) -> set[Path]:
        """Every file that a user's function has read, in any job."""
        traces = filter(None, map(self._read, self._traced))
        return {Path(name) for trace in traces for name in trace.files}

    def record(self, key: str, trace: Reads) -> None:
        write_manifest(self._folder / f"{key}.json", asdict(trace))

    def digest(self, name: str) -> str | None:
        """As in the function's own file, a module's comments and layout do not count."""
        if not os.path.isfile(name) or not os.access(name, os.R_OK):
            return None
        if name.endswith(".py"):
            with suppress(UserError):
                return digest_of_module(Path(name))
        return self._digest(Path(name))

    def _read(self, key: str) -> Reads | None:
        content = readable_manifest(self._folder / f"{key}.json")
        return Reads(**content) if content else None

    def _as_now(self, trace: Reads) -> Reads:
        return Reads(
            {name: self._digest_once(name) for name in trace.files},
            {pattern: digest_of_matches(pattern, Path()) for pattern in trace.searches},
        )


def changed_reads(artefact: Artefact[Any]) -> list[str]:
    """What a user's function read for this artefact, and would now find changed."""
    return Traces(artefact.store_root).changed(artefact.key)


@contextmanager
def tracing(job: Artefact[Any]) -> Iterator[None]:
    """Record what the user's functions read in this block, if any runs."""
    traces = Traces(job.store_root)
    # A job that is made again must find what it found the first time.
    _refuse(traces.changed(job.key))
    with watching() as journal_so_far:
        yield
        journal = journal_so_far()
        if not journal:
            return
        reads = journal.reads()
    digests = {name: traces.digest(name) for name in sorted(reads.files)}
    _refuse([name for name, first in reads.files.items() if signature(Path(name)) != first])
    traces.record(job.key, Reads(digests, reads.searches))


def _refuse(changed: list[str]) -> None:
    if changed:
        raise UserError(f"{changed[0]} has changed since this run started. Start it again.")
