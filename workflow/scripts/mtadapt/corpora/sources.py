"""Opening users' files."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from lzma import LZMAError
from pathlib import Path
from typing import IO

from xopen import xopen

from mtadapt.errors import UserError

_UNDECODED = re.compile(r"[\x00\udc80-\udcff]")


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Open a plain or compressed file, or the only file of a zip archive."""
    try:
        with ExitStack() as stack:
            if path.suffix.lower() == ".zip":
                archive = stack.enter_context(zipfile.ZipFile(path))
                yield stack.enter_context(archive.open(_only_member(archive, path)))
            else:
                yield stack.enter_context(xopen(path, "rb", threads=0))
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error, LZMAError) as error:
        raise UserError(f"{path} cannot be read: {error}. Is the file whole?") from error


def _only_member(archive: zipfile.ZipFile, path: Path) -> str:
    names = [n for n in archive.namelist() if not n.endswith("/") and not n.startswith("__MACOSX")]
    if len(names) != 1:
        raise UserError(f"{path} holds {len(names)} files. Unpack it, and name the one to read.")
    return names[0]


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Stream a file's lines without their ends. Only LF ends a line."""
    with open_bytes(path) as raw:
        text = io.TextIOWrapper(raw, encoding or "utf-8", "surrogateescape", newline="\n")
        number = 0
        try:
            for number, line in enumerate(text, 1):
                if _UNDECODED.search(line):
                    raise _wrong_encoding(path, number, encoding)
                if number == 1 and not line.endswith("\n") and "\r" in line.strip():
                    raise UserError(
                        f"{path} ends its lines with CR alone. Save it with LF or CRLF."
                    )
                # Files joined with `cat` have a byte-order mark at the start of each part.
                yield line.removeprefix("\ufeff").rstrip("\r\n")
        except UnicodeError:
            raise _wrong_encoding(path, number + 1, encoding) from None


def _wrong_encoding(path: Path, line: int, encoding: str | None) -> UserError:
    return UserError(
        f"{path}, line {line}: this is not {encoding or 'UTF-8'} text. Save the file as UTF-8, "
        "or set the corpus's `encoding:` key, for instance to cp1252 or utf-16."
    )
