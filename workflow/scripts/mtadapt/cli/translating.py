"""The command that translates a document."""

import logging
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from mtadapt.cli.outputs import InputFile, OutputFile
from mtadapt.cli.systems import NamedSystem, has_config
from mtadapt.documents.document_translator import warn_of_lost_characters
from mtadapt.documents.formats.names import MOST_BYTES, format_of
from mtadapt.documents.layout import Layout
from mtadapt.documents.outcomes import Translation
from mtadapt.errors import UserError
from mtadapt.formats import limits
from mtadapt.installation import PACKAGE
from mtadapt.store.tsv import tsv_lines
from mtadapt.translator.description import BESIDE_DESCRIPTION, DESCRIPTION
from mtadapt.translator.flags import Flag, summary

log = logging.getLogger(__name__)


def translate(arguments: Namespace) -> None:
    """Write a file's translation, and tell on standard error what a reviewer should check."""
    name, path = str(arguments.file or "The input"), arguments.file and arguments.file.resolve()
    format_ = format_of(name, arguments.format)
    output = None if arguments.output is None else OutputFile(arguments.output)
    flags = None if arguments.flags is None else OutputFile(arguments.flags)
    _keep_flags_apart(flags, output)
    if path and not path.exists():
        raise UserError(f"There is no file {arguments.file}.")
    if format_ == "docx" and not output and sys.stdout.isatty():
        raise UserError("A Word file cannot be shown in a terminal. Name a file with --output.")
    if format_ != "text" and arguments.layout:
        raise UserError(f"--{arguments.layout} is for plain text. Remove it, or add --format text.")
    system = NamedSystem(arguments)
    for file in filter(None, (output, flags)):
        file.refuse_replacing(_inputs(arguments, path, system))
    content = _read(path, name, format_ == "text")
    layout: Layout = arguments.layout or "lines"
    translation = system.open().translate_document(
        content, name, format_, layout, arguments.section, arguments.placeholders
    )
    if flags:
        rows = tsv_lines(Flag._fields, translation.flags)
        flags.write("".join(f"{row}\n" for row in rows).encode())
    if output:
        output.write(translation.content)
    else:
        sys.stdout.buffer.write(translation.content)
        sys.stdout.flush()
    _report(translation, is_listed=bool(flags))


def _keep_flags_apart(flags: OutputFile | None, output: OutputFile | None) -> None:
    if flags and not flags.is_stream:
        translation = output.path if output else Path("/dev/stdout")
        if flags.path.resolve() == translation.resolve():
            raise UserError("--flags would overwrite the translation. Name another file.")


def _inputs(arguments: Namespace, path: Path | None, system: NamedSystem) -> Iterator[InputFile]:
    """All that the command reads, and all that the config of its directory does."""
    yield InputFile(path or Path("/dev/stdin"), "the text to translate")
    yield from system.aids()
    yield InputFile(PACKAGE, "a part of mtadapt")
    if (system.base / DESCRIPTION).exists():
        for part in (DESCRIPTION, *system.description.folders(), *BESIDE_DESCRIPTION):
            yield InputFile(system.base / part, "a part of the export")
    if has_config(arguments):
        # This imports Snakemake, which is slow to load, and which an export lacks.
        from mtadapt.cli.config_files import files_of_config  # noqa: PLC0415

        yield from files_of_config(arguments)


def _read(path: Path | None, name: str, is_plain: bool) -> bytes:
    """What is too large is not read to its end."""
    most = limits.MOST_BYTES_TO_TRANSLATE if is_plain else MOST_BYTES
    with path.open("rb") if path else sys.stdin.buffer as stream:
        content = stream.read(most + 1)
    if is_plain and len(content) > most:
        raise UserError(
            f"{name} has over {most // 10**6} MB. Split it, or "
            "translate it in shards as a corpus, with `translate:` in the config."
        )
    return content


def _report(translation: Translation, is_listed: bool) -> None:
    if translation.from_memory:
        log.warning(
            f"{translation.from_memory:,} of {translation.sentences:,} segment(s) "
            "came from the memory."
        )
    warn_of_lost_characters(translation.flags)
    if translation.flags:
        hint = "" if is_listed else "\n--flags FILE lists them."
        log.warning(summary(translation.flags) + hint)
