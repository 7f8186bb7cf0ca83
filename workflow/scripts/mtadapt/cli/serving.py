"""The command that translates over HTTP."""

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from mtadapt.cli.systems import NamedSystem
from mtadapt.device import Device
from mtadapt.errors import UserError
from mtadapt.installation import KEY_VARIABLE
from mtadapt.languages import in_full
from mtadapt.server.aids import Aid, Langs, files_for
from mtadapt.server.reloading import Reloading, aids_of
from mtadapt.server.serving import listening, run
from mtadapt.server.stamps import Stamps, stamps_of
from mtadapt.translator.description import DESCRIPTION


def serve(arguments: Namespace) -> None:
    key = (arguments.api_key or os.environ.get(KEY_VARIABLE, "")).strip()
    with listening(arguments.host, arguments.port, key) as socket:
        systems = find_systems(arguments)
        run(list(map(Reloading, systems)), systems[0].threads, socket, key)


def find_systems(arguments: Namespace) -> list["ServedSystem"]:
    """This moves into the project's folder, if any system is a project's."""
    start, directions = Path.cwd(), list[Langs]()
    systems: dict[str, ServedSystem] = {}
    for name in arguments.systems:
        os.chdir(start)
        system = ServedSystem(Namespace(**{**vars(arguments), "system": name}), directions)
        direction = "-".join(map(in_full, system.description.langs))
        if direction in systems:
            raise UserError(
                f"'{systems[direction].typed}' and '{name}' both translate {direction}, and a "
                "client could not choose. Serve one of them on another --port."
            )
        systems[direction] = system
        directions.append(system.description.langs)
    if not all(system.export for system in systems.values()):
        os.chdir(arguments.directory)
    return list(systems.values())


class ServedSystem(NamedSystem):
    """One of the command's systems, which can find out that it has been made anew."""

    def __init__(
        self, arguments: Namespace, directions: Sequence[Langs], takes_an_export: bool = True
    ) -> None:
        """`directions` are all that are served, among which the glossaries and memories go."""
        self.typed, self._directions = arguments.system, directions
        # Not resolved, so that a link may be pointed at a new export.
        folder = Path(arguments.system).absolute()
        super().__init__(arguments, takes_an_export)
        self.export = folder if self.base.is_absolute() else None
        self.threads, self._signs = self.device.threads, stamps_of(self._files_that_tell())
        # An export's description says nothing of its weights.
        self._version = self._signs if self.export else self.teaching
        self._candidate: ServedSystem | None = None
        self._aids_of_candidate: Stamps | str = ""

    @cached_property
    def device(self) -> Device:
        # One for each of the server's lanes.
        return replace(super().device, callers=2)

    def glossaries(self) -> list[Path]:
        return self._own("glossary") if self._directions[1:] else super().glossaries()

    def memories(self) -> list[Path]:
        return self._own("memory") if self._directions[1:] else super().memories()

    def aid_files(self) -> list[Path]:
        return [file.path for file in self.aids()]

    def successor(self) -> "ServedSystem | None":
        signs, candidate = stamps_of(self._files_that_tell()), self._candidate
        # One that was not taken up may have had a glossary or a memory that is now mended.
        may_be_mended = candidate and aids_of(candidate) != self._aids_of_candidate
        if signs == self._signs and not may_be_mended:
            return None
        self._signs, self._candidate = signs, None
        arguments = Namespace(**{**vars(self._arguments), "system": str(self.export or self.typed)})
        found = ServedSystem(arguments, self._directions, bool(self.export))
        if found._version == self._version:
            return None
        # What changed while it was being found is still news.
        found._signs = signs
        self._candidate, self._aids_of_candidate = found, aids_of(found)
        return found

    def _own(self, aid: Aid) -> list[Path]:
        names = getattr(self._arguments, aid) or []
        return files_for(self.description.langs, self._directions, names, aid)

    def _files_that_tell(self) -> Iterator[Path]:
        """An export's description is written last. A job's folder changes as the job ends."""
        if self.export:
            yield self.export / DESCRIPTION
            return
        yield from (self._arguments.directory / "config.yaml", *self._arguments.configfile)
        results = self.teaching.learnt_root.parent
        yield from sorted([*results.glob("store/*/*"), *results.glob("models/*/bundle.json")])
