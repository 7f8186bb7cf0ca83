"""Finding a corpus's files in zip and tar archives, and taking them out."""

import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO

from mtadapt.corpora.formats.names import A_FILE_PER_LANGUAGE, ONE_FILE_OR_TWO
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.reading.files import Member, Readable, reading
from mtadapt.corpora.reading.patterns import is_archive, matching, paired
from mtadapt.errors import UserError
from mtadapt.formats import limits

MOST_NAMES_LISTED = 8
_SIDE_FILES = ("ids", "alignment")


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


def unpacked(source: Source, member: Mapping[str, str], scratch: Path) -> Iterator[Source]:
    """`member` has a pattern for each language, and may have one for `ids` and `alignment`."""
    paths = [path for path in source.paths if isinstance(path, Path)]
    if not all(map(is_archive, paths)):
        yield source.of([_only_file(path, scratch) for path in paths])
        return
    langs = source.langs if _has_a_file_per_language(source, member) else source.langs[:1]
    default = "*.{lang}" if len(paths) < len(langs) or source.format == "moses" else "*"
    patterns = {lang: member.get(lang, default).replace("{lang}", lang) for lang in langs}
    beside = {role: member[role] for role in _SIDE_FILES if role in member}
    if source.format == "moses" and not source.ids:
        beside.setdefault("ids", "*.ids")
    if len(paths) == 1:
        archives = [Archive(paths[0], patterns | beside, scratch)] * len(langs)
    else:
        archives = [
            Archive(path, {lang: patterns[lang], **beside}, scratch)
            for path, lang in zip(paths, langs, strict=True)
        ]
    sides = [archive.found(lang) for archive, lang in zip(archives, langs, strict=True)]
    for archive, lang, side in zip(archives, langs, sides, strict=True):
        if not side:
            raise archive.complaint(f"has no file that fits '{patterns[lang]}'")
        if len(side) > 1 and lang not in member:
            raise archive.complaint("has several files that could be meant")
    parts = paired(sides, paths[0])
    for names in parts:
        files: list[Readable] = [a.members[name] for a, name in zip(archives, names, strict=True)]
        if len(set(files)) < len(files):
            raise UserError(
                f"{files[0]} would be read as both languages. Put {{lang}} in `member:`."
            )
        found = {role: _side_file(archives[0], role, role in member) for role in beside}
        yield source.of(
            files,
            ids=found.get("ids") or source.ids,
            alignment=found.get("alignment") or source.alignment,
            file_name=_named(source, names[0]) if len(parts) > 1 else source.file_name,
            is_one_of_several=source.is_one_of_several or len(parts) > 1,
        )


def _has_a_file_per_language(source: Source, member: Mapping[str, str]) -> bool:
    if source.format in ONE_FILE_OR_TWO:
        patterns = {member.get(lang, "").replace("{lang}", lang) for lang in source.langs}
        return len(source.paths) > 1 or len(patterns) > 1
    return source.format in A_FILE_PER_LANGUAGE


def _named(source: Source, member: str) -> str:
    """Documents to align may have one name in many folders."""
    return member if source.align and not source.id_pattern else member.rpartition("/")[2]


def _only_file(path: Path, scratch: Path) -> Readable:
    if not is_archive(path):
        return path
    archive = Archive(path, {"text": "*"}, scratch)
    if len(archive.members) != 1:
        raise archive.complaint("does not hold just one file")
    return next(iter(archive.members.values()))


def _side_file(archive: Archive, role: str, is_required: bool) -> Readable | None:
    names = list(archive.found(role).values())
    if len(names) > 1 or (is_required and not names):
        raise archive.complaint(f"has {len(names)} files that fit `member.{role}`, not one")
    return archive.members[names[0]] if names else None
