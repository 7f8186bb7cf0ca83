"""The commands that put a trained system to use."""

import logging
import os
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from mtadapt.cli.outputs import OutputFile, empty_folder
from mtadapt.corpora import limits
from mtadapt.errors import UserError
from mtadapt.translator.description import DESCRIPTION, Description

log = logging.getLogger(__name__)

_BYTES_AT_ONCE, _LF = 1 << 19, b"\n"


def translate(arguments: Namespace) -> None:
    path = arguments.file and arguments.file.resolve()
    output = None if arguments.output is None else OutputFile(arguments.output)
    if path and output and path == output.path.resolve():
        raise UserError(f"--output would overwrite {path}. Name another file.")
    if path and not path.exists():
        raise UserError(f"There is no file {arguments.file}.")
    description, base = _system_or_export(arguments)
    with path.open("rb") if path else sys.stdin.buffer as stream:
        text = _read(stream, arguments.file or "The input")
    # Only now, as CTranslate2 takes seconds to import where there is torch.
    from mtadapt.decoding.ctranslate2_engine import visible_gpus  # noqa: PLC0415
    from mtadapt.translator.documents import DocumentTranslator  # noqa: PLC0415

    gpus = 0 if arguments.cpu else min(visible_gpus(), 1)
    threads = arguments.threads or len(os.sched_getaffinity(0))
    translator = DocumentTranslator(description, base, threads, gpus)
    translation = translator.translate(text, arguments.layout, arguments.section).encode()
    if output:
        output.write(translation)
    else:
        sys.stdout.buffer.write(translation)


def export(arguments: Namespace) -> None:
    folder, description = empty_folder(arguments.folder), _describe(arguments)
    from mtadapt.translator.export import write_export  # noqa: PLC0415
    from mtadapt.translator.plain_export import write_plain_export  # noqa: PLC0415

    (write_plain_export if arguments.transformers else write_export)(description, folder)
    print(f"Wrote {arguments.folder}. Its README.md says how to use it.")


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


def _read(stream: BinaryIO, name: object) -> str:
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
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(_LF, 0, error.start) + 1
        raise UserError(f"{name}, line {line}: this is not UTF-8. Save it as UTF-8.") from None
