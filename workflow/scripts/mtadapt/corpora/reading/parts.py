"""Finding a corpus's files inside archives."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from mtadapt.corpora.formats.names import A_FILE_PER_LANGUAGE, ONE_FILE_OR_TWO
from mtadapt.corpora.formats.source import Source
from mtadapt.corpora.reading.archives import Archive
from mtadapt.corpora.reading.files import Readable
from mtadapt.corpora.reading.patterns import is_archive, paired
from mtadapt.errors import UserError

_SIDE_FILES = ("ids", "alignment")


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
