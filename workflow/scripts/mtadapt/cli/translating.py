"""The commands that put a trained system to use."""

import logging
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from mtadapt.cli.outputs import InputFile, OutputFile, outside_the_store
from mtadapt.documents.formats.names import MOST_BYTES, format_of
from mtadapt.errors import UserError
from mtadapt.formats import limits
from mtadapt.installation import IS_IN_AN_EXPORT, KEY_VARIABLE, PACKAGE
from mtadapt.store.tsv import tsv_lines
from mtadapt.translator.description import BESIDE_DESCRIPTION, DESCRIPTION, Description
from mtadapt.translator.flags import Flag, summary

if TYPE_CHECKING:
    from mtadapt.documents.document_translator import DocumentTranslator, Translation

log = logging.getLogger(__name__)

_BYTES_AT_ONCE, _LF = 1 << 19, b"\n"


def translate(arguments: Namespace) -> None:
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
    description, base = _system_or_export(arguments)
    for file in filter(None, (output, flags)):
        file.refuse_replacing(_inputs(arguments, path, description, base))
    with path.open("rb") if path else sys.stdin.buffer as stream:
        content = _read_text(stream, name) if format_ == "text" else stream.read(MOST_BYTES + 1)
    translation = _open(arguments, description, base).translate_document(
        content, name, format_, arguments.layout or "lines", arguments.section, arguments.placeholders
    )
    if flags:
        flags.write(
            "".join(f"{own}\n" for own in tsv_lines(Flag._fields, translation.flags)).encode()
        )
    if output:
        output.write(translation.content)
    else:
        sys.stdout.buffer.write(translation.content)
        sys.stdout.flush()
    _report(translation, is_listed=bool(flags))


def serve(arguments: Namespace) -> None:
    key = arguments.api_key or os.environ.get(KEY_VARIABLE)
    from mtadapt.server.serving import listening, run  # noqa: PLC0415

    with listening(arguments.host, arguments.port, key) as socket:
        description, base = _system_or_export(arguments)
        aids = [file.path for file in _aids(arguments, description, base)]
        run(partial(_open, arguments, description, base), aids, socket, key)


def export(arguments: Namespace) -> None:
    from mtadapt.exporting.folder import require_empty  # noqa: PLC0415
    from mtadapt.exporting.plain import write_plain_export  # noqa: PLC0415
    from mtadapt.exporting.runnable import write_export  # noqa: PLC0415

    folder = outside_the_store(arguments.folder)
    require_empty(arguments.folder)
    description = _describe(arguments)
    # As at Ctrl-C, what is half written is then removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    contents = (write_plain_export if arguments.transformers else write_export)(description, folder)
    print(f"Wrote {arguments.folder}. Its README.md says how to use it.\n\n{contents}")


def _keep_flags_apart(flags: OutputFile | None, output: OutputFile | None) -> None:
    if flags and not flags.is_stream:
        translation = output.path if output else Path("/dev/stdout")
        if flags.path.resolve() == translation.resolve():
            raise UserError("--flags would overwrite the translation. Name another file.")


def _inputs(
    arguments: Namespace, document: Path | None, description: Description, base: Path
) -> Iterator[InputFile]:
    """All that the command reads, and all that the config of its directory does."""
    yield InputFile(document or Path("/dev/stdin"), "the text to translate")
    yield from _aids(arguments, description, base)
    yield InputFile(PACKAGE, "a part of mtadapt")
    if (base / DESCRIPTION).exists():
        for part in (DESCRIPTION, *description.folders(), *BESIDE_DESCRIPTION):
            yield InputFile(base / part, "a part of the export")
    if _has_config(arguments):
        from mtadapt.cli.config_files import files_of_config  # noqa: PLC0415

        yield from files_of_config(arguments)


def _aids(arguments: Namespace, description: Description, base: Path) -> Iterator[InputFile]:
    from mtadapt.translator.bilingual_files import paths_of  # noqa: PLC0415

    stated = [
        (arguments.glossary, "the glossary"),
        (description.glossary and base / description.glossary, "the system's glossary"),
        (arguments.memory, "the memory"),
    ]
    for name, role in stated:
        if name:
            yield from (InputFile(path, role) for path in paths_of(name, description.langs))


def _has_config(arguments: Namespace) -> bool:
    is_given = arguments.config or arguments.configfile
    return not IS_IN_AN_EXPORT and bool(is_given or (arguments.directory / "config.yaml").exists())


def _open(arguments: Namespace, description: Description, base: Path) -> "DocumentTranslator":
    # Only now, so that a refusal comes at once.
    from mtadapt.decoding.ctranslate2_engine import visible_gpus  # noqa: PLC0415
    from mtadapt.documents.document_translator import DocumentTranslator  # noqa: PLC0415

    gpus = 0 if arguments.cpu else min(visible_gpus(), 1)
    threads = arguments.threads or len(os.sched_getaffinity(0))
    return DocumentTranslator(
        description, base, threads, gpus, arguments.glossary, arguments.memory
    )


def _report(translation: "Translation", is_listed: bool) -> None:
    from mtadapt.documents.document_translator import warn_of_lost_characters  # noqa: PLC0415

    if translation.from_memory:
        log.warning(
            f"{translation.from_memory:,} of {translation.sentences:,} segment(s) "
            "came from the memory."
        )
    warn_of_lost_characters(translation.flags)
    if translation.flags:
        log.warning(summary(translation.flags) + "\n--flags FILE lists them." * (not is_listed))


def _system_or_export(arguments: Namespace) -> tuple[Description, Path]:
    if _names_an_export(arguments):
        if arguments.like:
            raise UserError("An export's tags are fixed. Give --like to `mtadapt export`.")
        if arguments.config or arguments.configfile:
            log.warning("An export's settings are fixed. Give the config to `mtadapt export`.")
        return Description.of_export(arguments.system), Path(arguments.system).resolve()
    return _describe(arguments), Path()


def _names_an_export(arguments: Namespace) -> bool:
    """A bare name is a system's before it is a folder's, so an old export hides no new model."""
    name = arguments.system
    if os.sep in name or name in (os.curdir, os.pardir):
        return True
    if not Path(name, DESCRIPTION).exists():
        return False
    if not _has_config(arguments):
        return True
    from mtadapt.cli.naming import names_a_system  # noqa: PLC0415

    if names_a_system(arguments):
        log.warning(f"'{name}' is taken as the config's system. For the export, write ./{name}")
        return False
    return True


def _describe(arguments: Namespace) -> Description:
    # An exported folder runs where Snakemake is not installed.
    from mtadapt.cli.naming import describe_named  # noqa: PLC0415

    return describe_named(arguments)


def _read_text(stream: BinaryIO, name: object) -> bytes:
    """In blocks, so that what is refused is not read to its end."""
    data = bytearray()
    for block in iter(partial(stream.read, _BYTES_AT_ONCE), b""):
        data += block
        # A character has at most four bytes. A shorter line is measured once it is text.
        if len(data) - data.rfind(_LF) > 4 * limits.MOST_CHARACTERS + 8:
            raise UserError(
                f"{name}, line {data.count(_LF) + 1} has over {limits.MOST_CHARACTERS:,} "
                "characters. Break it up."
            )
        if len(data) > limits.MOST_BYTES_TO_TRANSLATE:
            raise UserError(
                f"{name} has over {limits.MOST_BYTES_TO_TRANSLATE // 10**6} MB. Split it, or "
                "translate it in shards as a corpus, with `translate:` in the config."
            )
    return bytes(data)
