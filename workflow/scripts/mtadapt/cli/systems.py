"""The system that `translate` or `serve` is asked for: an exported one, or one of a project."""

import logging
import os
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from mtadapt.cli.outputs import InputFile
from mtadapt.device import Device, count_gpus, tune_process
from mtadapt.documents.document_translator import DocumentTranslator
from mtadapt.errors import UserError
from mtadapt.installation import IS_IN_AN_EXPORT
from mtadapt.translator.bilingual_files import expanded, paths_of
from mtadapt.translator.description import DESCRIPTION, Description

log = logging.getLogger(__name__)


class NamedSystem:
    def __init__(self, arguments: Namespace) -> None:
        self._arguments = arguments
        if not _names_an_export(arguments):
            # This imports Snakemake, which is slow to load, and which an export lacks.
            from mtadapt.cli.naming import describe_named  # noqa: PLC0415

            self.description, self.base = describe_named(arguments), Path()
            return
        if arguments.like:
            raise UserError("An export's tags are fixed. Give --like to `mtadapt export`.")
        if arguments.config or arguments.configfile:
            log.warning("An export's settings are fixed. Give the config to `mtadapt export`.")
        self.description = Description.of_export(arguments.system)
        self.base = Path(arguments.system).resolve()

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
        arguments = self._arguments
        gpus = 0 if arguments.cpu else min(count_gpus(), 1)
        threads = arguments.threads or len(os.sched_getaffinity(0))
        device = tune_process(Device(gpus=gpus, threads=threads))
        glossaries, memories = self.glossaries(), self.memories()
        return DocumentTranslator(self.description, self.base, device, glossaries, memories)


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
