"""The system that a command is asked for: an exported one, or one of a project."""

import logging
import os
import shlex
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from mtadapt.cli.outputs import InputFile
from mtadapt.corrections.learning import Learning
from mtadapt.corrections.learnt import Learnt, LearntFolder, Record
from mtadapt.corrections.system import TaughtSystem
from mtadapt.corrections.teaching import Teaching
from mtadapt.device import Device, count_gpus, tune_process
from mtadapt.documents.document_translator import DocumentTranslator
from mtadapt.errors import UserError
from mtadapt.installation import IS_IN_AN_EXPORT
from mtadapt.store import locks
from mtadapt.translator.bilingual_files import expanded, paths_of
from mtadapt.translator.description import DESCRIPTION, Description

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_REPORTS = 30


class NamedSystem:
    def __init__(self, arguments: Namespace, takes_an_export: bool = True) -> None:
        self._arguments = arguments
        if not takes_an_export or not _names_an_export(arguments):
            # This imports Snakemake, which is slow to load, and which an export lacks.
            from mtadapt.cli.naming import find_named  # noqa: PLC0415

            self.teaching = find_named(arguments)
        else:
            self.teaching = _of_an_export(arguments)
        self.description, self.base = self.teaching.description, self.teaching.base

    def glossaries(self) -> list[Path]:
        """Those that the command gives, as its patterns find them now."""
        return expanded(self._arguments.glossary, self.description.langs, "glossary")

    def memories(self) -> list[Path]:
        return expanded(self._arguments.memory, self.description.langs, "memory")

    def aids(self) -> Iterator[InputFile]:
        """The files of its glossaries and its memories."""
        glossary, langs = self.description.glossary, self.description.langs
        by_role = {
            "the system's glossary": [self.base / glossary] if glossary else [],
            "the glossary": self.glossaries(),
            "the memory": self.memories(),
        }
        for role, names in by_role.items():
            yield from (InputFile(path, role) for name in names for path in paths_of(name, langs))

    def open(self) -> DocumentTranslator:
        """With all that the system was taught, of which it tells, unless it is to be `--frozen`."""
        if getattr(self._arguments, "frozen", False):
            if self.teaching.exported_log_file:
                raise UserError(
                    "--frozen: this export was made with what its system had learnt. "
                    "Export again with --frozen."
                )
            return self._untaught()
        self.catch_up(waits=False)
        taught = self.taught()
        progress = taught.progress()
        if progress.corrections or progress.terms:
            log.warning(progress.summary(self.teaching.name))
        return taught.translator()

    def taught(self) -> TaughtSystem:
        return TaughtSystem(self._untaught(), self.teaching)

    def model_alone(self) -> DocumentTranslator:
        """The model with what it has learnt, but with no exact match and no glossary."""
        bare = self.description.model_copy(update={"memory": [], "glossary": None})
        translator = DocumentTranslator(bare, self.base, self.device)
        learnt = self.learnt()
        return translator.with_models([learnt.model], learnt) if learnt.model else translator

    def learnt(self) -> Learnt:
        """It has no model if none is stored whole, or if that one knows what was taken back."""
        learnt = LearntFolder.of(self.teaching).open()
        fits = learnt and learnt.record.fits(self.teaching.log().contents())
        return learnt if learnt and fits else Learnt()

    def catch_up(self, waits: bool = True) -> None:
        """Have the model learn all that is pending, and unlearn all that was taken back.

        Unless it `waits`, it leaves that to another process that is at it, or that may write here.
        """
        teaching = self.teaching
        if not teaching.log_file.exists() or teaching.obstacle():
            return
        folder, contents = LearntFolder.of(teaching), teaching.log().contents()
        learnt = folder.open()
        record = learnt.record if learnt else Record()
        if record.fits(contents) and not record.pending(contents):
            return
        holder = next(filter(Path.exists, [folder.folder, *folder.folder.parents]))
        if not waits and (locks.is_busy(folder.folder) or not os.access(holder, os.W_OK)):
            return
        # Or its model could not be deleted.
        del learnt
        self.make_protected_sets()
        with locks.working_in(folder.folder):
            Learning(teaching, self.device).catch_up(_Reporter(teaching.name))

    def make_protected_sets(self) -> None:
        """A model from elsewhere can be ready before any dev or test set has been read."""
        arguments = self._arguments
        targets = [held.target for held in self.teaching.protected if not held.is_stored]
        if not targets:
            return
        log.warning("Reading the dev and test sets, whose lines are never learnt.")
        command = [sys.executable, "-m", "mtadapt", "run", *targets]
        command += ["--configfile", *map(str, arguments.configfile)] if arguments.configfile else []
        command += ["--config", *arguments.config] if arguments.config else []
        if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=2, check=False).returncode:
            raise UserError(f"Nothing can be learnt until this works: {shlex.join(command[2:])}")

    def _untaught(self) -> DocumentTranslator:
        glossaries, memories = self.glossaries(), self.memories()
        return DocumentTranslator(self.description, self.base, self.device, glossaries, memories)

    @cached_property
    def device(self) -> Device:
        arguments = self._arguments
        gpus = 0 if arguments.cpu else min(count_gpus(), 1)
        threads = arguments.threads or len(os.sched_getaffinity(0))
        return tune_process(Device(gpus=gpus, threads=threads))


class _Reporter:
    """Says how much is left to learn, at first and then now and again."""

    def __init__(self, name: str) -> None:
        self._name, self._due = name, time.monotonic()

    def __call__(self, pending: int) -> None:
        if pending and time.monotonic() >= self._due:
            log.warning(f"'{self._name}' has {pending:,} correction(s) to learn …")
            self._due = time.monotonic() + _SECONDS_BETWEEN_REPORTS


def _of_an_export(arguments: Namespace) -> Teaching:
    if arguments.like:
        raise UserError("An export's tags are fixed. Give --like to `mtadapt export`.")
    if arguments.config or arguments.configfile:
        log.warning("An export's settings are fixed. Give the config to `mtadapt export`.")
    description = Description.of_export(arguments.system)
    return Teaching.of_export(description, Path(arguments.system).resolve())


def has_config(arguments: Namespace) -> bool:
    is_given = arguments.config or arguments.configfile
    return not IS_IN_AN_EXPORT and bool(is_given or (arguments.directory / "config.yaml").exists())


def _names_an_export(arguments: Namespace) -> bool:
    """A bare name is a system's before it is a folder's, so an old export hides no new model."""
    name = arguments.system
    if os.sep in name or name in (os.curdir, os.pardir):
        return True
    if not Path(name, DESCRIPTION).exists():
        return False
    if not has_config(arguments):
        return True
    from mtadapt.cli.naming import names_a_system  # noqa: PLC0415

    if names_a_system(arguments):
        log.warning(f"'{name}' is taken as the config's system. For the export, write ./{name}")
        return False
    return True
