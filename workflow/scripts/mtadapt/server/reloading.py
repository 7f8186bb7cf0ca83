"""Keeping a served system as its files are now: its model, its glossaries and its memories."""

import logging
import time
from collections.abc import Iterable
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Protocol

from mtadapt.corrections.system import TaughtSystem
from mtadapt.errors import UserError
from mtadapt.server.stamps import Stamps, stamps_of

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 1.0
SECONDS_TO_SAVE = 2.0
"""How long a file may stay half written or away, as an editor replaces it."""
# Reading a large project's plan takes seconds, and a running workflow gives cause all the time.
_REST_PER_SECOND_OF_WORK = 10


class Found(Protocol):
    """A system as a config or an export described it at one moment."""

    def successor(self) -> "Found | None":
        """The system as it is now, if that has changed. It is quick while no file changes."""

    def aid_files(self) -> Iterable[Path]:
        """Those of its glossaries and memories, as their patterns find them now."""

    def taught(self) -> TaughtSystem: ...

    def make_protected_sets(self) -> None:
        """Read the dev and test sets that no run has read yet, as their lines are never learnt."""


class UnavailableError(Exception):
    """The system cannot translate at present, through no fault of the client's."""


class Reloading:
    """A request waits for an edited glossary or memory. A new model is loaded in the background."""

    def __init__(self, found: Found) -> None:
        self._found, self._aids = found, aids_of(found)
        self._system, self._is_readable = _loaded(found), True
        self.name, self.langs = self._system.name, self._system.langs
        self._lock, self._preparing, self._is_closed = Lock(), Lock(), Event()
        self._complaint = ""

    def start(self) -> None:
        """From now on, learn what is taught, and look out for a new model."""
        self._system.start()
        Thread(target=self._watch, daemon=True).start()

    def close(self) -> None:
        self._is_closed.set()
        self._system.close()

    def latest(self) -> TaughtSystem:
        """To be taught, which an unreadable glossary or memory does not hinder."""
        return self._system

    def ready_to_learn(self) -> TaughtSystem:
        """The first correction may have to wait. A server that is never taught is spared that."""
        with self._preparing:
            self._found.make_protected_sets()
        return self._system

    def current(self) -> TaughtSystem:
        """To translate with. The old content of a file that has become unreadable is not served."""
        with self._lock:
            while (aids := aids_of(self._found)) != self._aids:
                self._aids = aids
                self._read_again()
            if not self._is_readable:
                raise UnavailableError(
                    "The glossary or the memory was edited, and cannot be read. "
                    "The server's log says why."
                )
            return self._system

    def look(self) -> None:
        """Take up a new version of the system, if there is one and it is ready."""
        try:
            if found := self._found.successor():
                self._take_up(found)
                self._complaint = ""
        except (UserError, OSError) as error:
            if str(error) != self._complaint:
                log.warning(f"'{self.name}' goes on with the model that it has. {error}")
            self._complaint = str(error)

    def _read_again(self) -> None:
        self._is_readable = False
        try:
            self._replace(_loaded(self._found))
        except (UserError, OSError) as error:
            deadline = time.monotonic() + SECONDS_TO_SAVE
            while aids_of(self._found) == self._aids:
                if time.monotonic() > deadline:
                    log.error(f"error: {error} Nothing is translated until that is corrected.")
                    return
                time.sleep(0.05)

    def _take_up(self, found: Found) -> None:
        aids, system = aids_of(found), _loaded(found)
        if system.langs != self.langs:
            raise UserError(f"It now translates {'-'.join(system.langs)}. Restart the server.")
        with self._lock:
            self._found, self._aids = found, aids
            self._replace(system)
        log.warning(f"'{self.name}' has changed, and its new version is served.")

    def _replace(self, system: TaughtSystem) -> None:
        """Requests that are under way finish with the translator that they have."""
        self._system.close()
        self._system, self._is_readable = system, True
        if not self._is_closed.is_set():
            system.start()

    def _watch(self) -> None:
        worked = 0.0
        while not self._is_closed.wait(SECONDS_BETWEEN_LOOKS + _REST_PER_SECOND_OF_WORK * worked):
            start = time.thread_time()
            try:
                self.look()
            except Exception:
                log.exception(f"'{self.name}' goes on with the model that it has.")
            worked = time.thread_time() - start


def _loaded(found: Found) -> TaughtSystem:
    system = found.taught()
    # Or the first request would wait for the model, or find it damaged.
    system.translator().model  # noqa: B018
    return system


def aids_of(found: Found) -> Stamps | str:
    """Or why they cannot be listed, as when a pattern fits no file."""
    try:
        return stamps_of(found.aid_files())
    except (UserError, OSError) as error:
        return str(error)
