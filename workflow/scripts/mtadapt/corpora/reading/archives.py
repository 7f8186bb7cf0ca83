"""Taking files out of zip and tar archives."""

import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO

from mtadapt.corpora.reading.files import Member, reading
from mtadapt.corpora.reading.patterns import matching
from mtadapt.errors import UserError
from mtadapt.formats import limits

MOST_NAMES_LISTED = 8


class Archive:
    def __init__(self, path: Path, patterns: Mapping[str, str], scratch: Path) -> None:
        """Unpack, in one pass, what fits a pattern in any folder. Patterns are by their role."""
        self.path = path
        self._patterns = {role: f"**/{pattern}" for role, pattern in patterns.items()}
        self._names: list[str] = []
        self.members: dict[str, Member] = {}
        self._bytes_left = limits.most_bytes_from(path)
        with reading(path):
            for name, open_member in _files(path):
                # macOS adds these beside each file.
                if not name.rpartition("/")[2].startswith(("._", ".DS_Store")):
                    self._names.append(name)
                    if any(matching(pattern, [name]) for pattern in self._patterns.values()):
                        self._unpack(name, open_member, scratch)

    def found(self, role: str) -> dict[tuple[str, ...], str]:
        return matching(self._patterns[role], self.members)

    def complaint(self, problem: str) -> UserError:
        more = ", …" if len(self._names) > MOST_NAMES_LISTED else ""
        listed = ", ".join(self._names[:MOST_NAMES_LISTED]) or "nothing"
        return UserError(f"{self.path} {problem}. It holds {listed}{more}. Choose with `member:`.")

    def _unpack(self, name: str, open_member: Callable[[], IO[bytes]], scratch: Path) -> None:
        if name in self.members:
            raise UserError(f"{self.path} holds {name} twice. Unpack it, and name the right file.")
        # The archive's own names never reach the file system.
        with open_member() as packed, tempfile.NamedTemporaryFile(dir=scratch, delete=False) as out:
            while chunk := packed.read(1 << 20):
                self._bytes_left -= len(chunk)
                if self._bytes_left < 0:
                    raise limits.expands_too_far(self.path)
                out.write(chunk)
        self.members[name] = Member(self.path, name, Path(out.name))


def _files(path: Path) -> Iterator[tuple[str, Callable[[], IO[bytes]]]]:
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as zipped:
            for entry in zipped.infolist():
                if not entry.is_dir():
                    yield entry.filename, partial(_open_zipped, zipped, entry)
    else:
        with tarfile.open(path) as tarred:
            for member in tarred:
                if member.offset_data + member.size > limits.most_bytes_from(path):
                    raise limits.expands_too_far(path)
                if member.isfile() and (stream := tarred.extractfile(member)):
                    yield member.name.removeprefix("./"), stream.__enter__


def _open_zipped(zipped: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return zipped.open(entry)
    except RuntimeError as error:
        # A password, or a compression that Python lacks.
        raise UserError(f"{zipped.filename}: {error}. Unpack it yourself.") from error
