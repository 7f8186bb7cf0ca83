"""The commands that put a trained system to use."""

import logging
import os
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from mtadapt.cli.outputs import OutputFile, empty_folder
from mtadapt.corpora import limits
from mtadapt.errors import UserError
from mtadapt.installation import KEY_VARIABLE
from mtadapt.store.tsv import tsv_lines
from mtadapt.translator.description import DESCRIPTION, Description
from mtadapt.translator.flags import Flag, summary
from mtadapt.translator.formats.names import MOST_BYTES, format_of

if TYPE_CHECKING:
    from mtadapt.translator.documents import DocumentTranslator, Translation

log = logging.getLogger(__name__)

_BYTES_AT_ONCE, _LF = 1 << 19, b"\n"


def translate(arguments: Namespace) -> None:
    name, path = str(arguments.file or "The input"), arguments.file and arguments.file.resolve()
    format_ = format_of(name, arguments.format)
    output, flags = (
        None if own is None else OutputFile(own) for own in (arguments.output, arguments.flags)
    )
    _resolve_aids(arguments)
    _check_distinct([path, arguments.glossary, arguments.memory], output=output, flags=flags)
    if path and not path.exists():
        raise UserError(f"There is no file {arguments.file}.")
    if format_ == "docx" and not output and sys.stdout.isatty():
        raise UserError("A Word file cannot be shown in a terminal. Name a file with --output.")
    if format_ != "text" and arguments.layout != "paragraphs":
        raise UserError(f"--{arguments.layout} is for plain text. Remove it, or add --format text.")
    description, base = _system_or_export(arguments)
    with path.open("rb") if path else sys.stdin.buffer as stream:
        content = _read_text(stream, name) if format_ == "text" else stream.read(MOST_BYTES + 1)
    translation = _open(arguments, description, base).translate_document(
        content, name, format_, arguments.layout, arguments.section, arguments.placeholders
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
    _resolve_aids(arguments)
    key = arguments.api_key or os.environ.get(KEY_VARIABLE)
    from mtadapt.translator.server.serving import listening, run  # noqa: PLC0415

    with listening(arguments.host, arguments.port, key) as socket:
        run(_open(arguments, *_system_or_export(arguments)), socket, key)


def export(arguments: Namespace) -> None:
    folder, description = empty_folder(arguments.folder), _describe(arguments)
    from mtadapt.translator.export import write_export  # noqa: PLC0415
    from mtadapt.translator.plain_export import write_plain_export  # noqa: PLC0415

    (write_plain_export if arguments.transformers else write_export)(description, folder)
    print(f"Wrote {arguments.folder}. Its README.md says how to use it.")


def _resolve_aids(arguments: Namespace) -> None:
    """Before --directory moves us."""
    for option in ("glossary", "memory"):
        if path := getattr(arguments, option):
            setattr(arguments, option, path.absolute())


def _check_distinct(inputs: list[Path | None], **outputs: OutputFile | None) -> None:
    taken = [path.resolve() for path in inputs if path]
    for option, output in outputs.items():
        if output and (path := output.path.resolve()) in taken:
            raise UserError(f"--{option} would overwrite {path}. Name another file.")
        taken += [output.path.resolve()] if output else []


def _open(arguments: Namespace, description: Description, base: Path) -> "DocumentTranslator":
    # Only now, so that a refusal comes at once.
    from mtadapt.decoding.ctranslate2_engine import visible_gpus  # noqa: PLC0415
    from mtadapt.translator.documents import DocumentTranslator  # noqa: PLC0415

    gpus = 0 if arguments.cpu else min(visible_gpus(), 1)
    threads = arguments.threads or len(os.sched_getaffinity(0))
    return DocumentTranslator(
        description, base, threads, gpus, arguments.glossary, arguments.memory
    )


def _report(translation: "Translation", is_listed: bool) -> None:
    from mtadapt.translator.documents import warn_of_lost_characters  # noqa: PLC0415

    if translation.from_memory:
        log.warning(
            f"{translation.from_memory:,} of {translation.sentences:,} segment(s) "
            "came from the memory."
        )
    warn_of_lost_characters(translation.flags)
    if translation.flags:
        log.warning(summary(translation.flags) + "\n--flags FILE lists them." * (not is_listed))


def _system_or_export(arguments: Namespace) -> tuple[Description, Path]:
    if Path(arguments.system, DESCRIPTION).exists() or os.sep in arguments.system:
        if arguments.like:
            raise UserError("An export's tags are fixed. Give --like to `mtadapt export`.")
        if arguments.config or arguments.configfile:
            log.warning("An export's settings are fixed. Give the config to `mtadapt export`.")
        return Description.of_export(arguments.system), Path(arguments.system).resolve()
    return _describe(arguments), Path()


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
