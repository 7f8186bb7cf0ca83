"""Opening users' files."""

import io
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from lzma import LZMAError
from pathlib import Path
from typing import IO, Any

from xopen import xopen

from mtadapt.errors import UserError
from mtadapt.formats import limits
from mtadapt.formats.text import pieces_of, require_line_feeds


@dataclass(frozen=True)
class Member:
    """A file of an archive, unpacked to `path`. Messages call it by its name in the archive."""

    archive: Path
    name: str
    path: Path

    def __str__(self) -> str:
        return f"{self.archive}:{self.name}"


Readable = Path | Member


class _Bounded(io.RawIOBase):
    def __init__(self, stream: IO[bytes], file: Readable) -> None:
        self._stream, self._file = stream, file
        self._left = limits.most_bytes_from(file.archive if isinstance(file, Member) else file)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with reading(self._file):
            data = self._stream.read(len(buffer))
        self._left -= len(data)
        if self._left < 0:
            raise limits.expands_too_far(self._file)
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def reading(file: Readable) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zipfile.error, tarfile.TarError, zlib.error, LZMAError) as error:
        raise UserError(f"{file} cannot be read: {error}. Is the file whole?") from error


@contextmanager
def open_bytes(file: Readable) -> Iterator[IO[bytes]]:
    """Open a plain or compressed file."""
    path = file.path if isinstance(file, Member) else file
    with reading(file), xopen(path, "rb", threads=0) as stream:
        yield io.BufferedReader(_Bounded(stream, file), 1 << 16)


def whole_zip(file: Readable) -> IO[bytes]:
    """A workbook or a Word document, which is read from its end."""
    with open_bytes(file) as stream:
        content = io.BytesIO(stream.read())
    size = sum(entry.file_size for entry in zipfile.ZipFile(content).infolist())
    if size > limits.most_bytes_from(file.archive if isinstance(file, Member) else file):
        raise limits.expands_too_far(file)
    return content


def read_pieces(file: Readable, encoding: str | None) -> Iterator[tuple[int, str]]:
    """Stream numbered lines with their ends. An over-long one comes in several pieces."""
    with open_bytes(file) as raw:
        yield from pieces_of(raw, file, encoding)


def read_lines(file: Readable, encoding: str | None = None) -> Iterator[str]:
    """Stream a file's lines without their ends. Only LF ends a line."""
    previous = 0
    for number, line in read_pieces(file, encoding):
        if number == 1:
            require_line_feeds(line, file)
        if number == previous:
            raise limits.too_long(file, number)
        previous = number
        yield line.rstrip("\r\n")
