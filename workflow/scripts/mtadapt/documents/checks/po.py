"""Reading a gettext catalogue back."""

import gettext
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from mtadapt.documents.checks.files import Breach, UnreadableError, Versions, lines
from mtadapt.documents.checks.format_strings import format_fault, formats_among, line_end_fault

_TOKEN = re.compile(
    r"""\s*+(?:
        \#~(?!\|)
        | (?P<comment>\#.*)
        | (?P<keyword>msgctxt|msgid_plural|msgid|msgstr(?:\s*\[\s*\d+\s*\])?|domain)
        | "(?P<string>(?>(?:[^"\\\n]++|\\[ntbrfva\\"0-7\n]|\\x[0-9A-Fa-f])*))"
        | (?P<stray>\S)
    )""",
    re.VERBOSE,
)
_ESCAPE = re.compile(rb"\\(?:([0-7]{1,3})|x([0-9A-Fa-f]+)|(.))", re.DOTALL)
_LETTERS = dict(zip(b"ntbrfva", b"\n\t\b\r\f\v\a", strict=True))
_SET_BY_A_TRANSLATION = ("Language", "Plural-Forms", "Content-Type", "Content-Transfer-Encoding")
_CHARSET = re.compile(rb'(?:"|\\n)Content-Type:[^\n]*?charset=([\w.:-]+)')
_RULE = re.compile(r"nplurals\s*=\s*(\d+)\s*;\s*plural\s*=([^;]+)")
# msgfmt lets a form leave an argument out if it is for fewer counts than this, up to 1,000.
_OFTEN = 5


@dataclass
class _Entry:
    first_line: int
    last_line: int = 0
    comments: list[str] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)
    """By keyword, as they are spelt."""

    @property
    def key(self) -> list[str | None]:
        spelt = map(self.fields.get, ("msgctxt", "msgid", "msgid_plural"))
        return [text and _unescaped(text) for text in spelt]

    @property
    def translations(self) -> list[str]:
        return [_unescaped(text) for name, text in self.fields.items() if name.startswith("msgstr")]

    @property
    def flags(self) -> set[str]:
        listed = (comment[2:].split(",") for comment in self.comments if comment.startswith("#,"))
        return {flag.strip() for flags in listed for flag in flags}

    @property
    def is_header(self) -> bool:
        return self.fields.get("msgid") == "" and "msgctxt" not in self.fields

    @property
    def is_whole(self) -> bool:
        return any(name.startswith(("msgstr", "domain")) for name in self.fields)


class _Catalogue(NamedTuple):
    header: dict[str, str]
    messages: list[_Entry]


def breaches(versions: Versions) -> Iterator[Breach]:
    before, after = _read(versions.before), _read(versions.after)
    for name, value in before.header.items():
        if name not in _SET_BY_A_TRANSLATION and after.header.get(name) != value:
            yield Breach(f"the header's {name} would change")
    if len(before.messages) != len(after.messages):
        yield Breach(f"{len(before.messages):,} messages would become {len(after.messages):,}")
        return
    uses = _uses_of_forms(after.header)
    for old, new in zip(before.messages, after.messages, strict=True):
        if (old.comments, old.fields) != (new.comments, new.fields):
            problem = _loss(old, new, versions) or _unfit(old, new, uses, versions)
            if problem:
                yield Breach(problem, lines(old.first_line, old.last_line))


def _loss(old: _Entry, new: _Entry, versions: Versions) -> str | None:
    if old.key != new.key:
        return "the message's source would change"
    may_replace = versions.may_replace_fuzzy and "fuzzy" in old.flags
    kept = zip(old.translations, [*new.translations, *[""] * len(old.translations)], strict=False)
    if not may_replace and any(text and text != now for text, now in kept):
        return "the translation that was there would change"
    # Only a translator's comments, the flags and the earlier source are for a tool to change.
    of_the_program = {comment for comment in old.comments if comment.startswith(("#.", "#:"))}
    if not of_the_program <= set(new.comments) or not old.flags - {"fuzzy"} <= new.flags:
        return "a comment or a flag would be lost"
    return None


def _unfit(old: _Entry, new: _Entry, uses: list[int], versions: Versions) -> str | None:
    texts, (_, singular, plural) = new.translations, new.key
    if texts == old.translations or not any(texts):
        return None
    if plural is not None and len(texts) != len(uses):
        return f"it would have {len(texts)} plural forms, and the header's rule {len(uses)}"
    for form, text in enumerate(texts):
        if text in versions.by_people or text in old.translations:
            continue
        may_omit = len(texts) > 1 and uses[form] < _OFTEN
        faults = [line_end_fault(singular or "", text)]
        for language in formats_among(new.flags):
            faults.append(format_fault(language, plural or singular or "", text, may_omit))
        if any(faults):
            return next(filter(None, faults))
    return None


def _uses_of_forms(header: dict[str, str]) -> list[int]:
    """How many counts take each plural form. Nothing, if there is no valid rule."""
    rule = _RULE.search(header.get("Plural-Forms", ""))
    if not rule:
        return []
    try:
        uses = Counter(map(gettext.c2py(rule[2].strip()), range(1001)))
    except (ValueError, ZeroDivisionError):
        return []
    return [uses[form] for form in range(min(int(rule[1]), 100))]


def _read(content: bytes) -> _Catalogue:
    entries = list(_entries(_decoded(content).removeprefix("\ufeff")))
    header = next((entry.translations[0] for entry in entries if entry.is_header), "")
    fields = (line.partition(":") for line in header.split("\n") if line)
    return _Catalogue(
        {name.strip(): value.strip() for name, _, value in fields},
        [entry for entry in entries if not entry.is_header],
    )


def _decoded(content: bytes) -> str:
    """A template has the word CHARSET in place of one."""
    stated = _CHARSET.search(content)
    try:
        return content.decode(stated[1].decode() if stated else "utf-8", "surrogateescape")
    except (LookupError, UnicodeError):
        return content.decode(errors="surrogateescape")


def _entries(text: str) -> Iterator[_Entry]:
    entry, keyword, line = _Entry(1), "", 1
    for token in _TOKEN.finditer(text.rstrip()):
        line += token[0].count("\n")
        name = "".join((token["keyword"] or "").split())
        opens = token["comment"] or name in ("msgctxt", "msgid", "domain")
        if opens and entry.is_whole:
            yield entry
            entry, keyword = _Entry(line), ""
        if token["comment"]:
            entry.comments.append(token["comment"].rstrip())
        elif name and name not in entry.fields and _may_follow(name, entry):
            keyword, entry.fields[name] = name, ""
        elif token["string"] is not None and keyword:
            entry.fields[keyword] += token["string"]
        elif token.lastgroup:
            raise UnreadableError(f"line {line} is no valid PO")
        entry.last_line = line
    if entry.is_whole:
        yield entry
    elif entry.fields:
        raise UnreadableError(f"the message in line {line} has no msgstr")


def _may_follow(name: str, entry: _Entry) -> bool:
    if not name.startswith("msgstr"):
        return not entry.is_whole
    return "msgid" in entry.fields and ("[" in name) == ("msgid_plural" in entry.fields)


def _unescaped(spelt: str) -> str:
    def byte(escape: re.Match[bytes]) -> bytes:
        octal, hexadecimal, letter = escape.groups()
        if letter:
            return b"" if letter == b"\n" else bytes([_LETTERS.get(letter[0], letter[0])])
        return bytes([(int(octal, 8) if octal else int(hexadecimal, 16)) % 256])

    raw = spelt.encode(errors="surrogateescape")
    return _ESCAPE.sub(byte, raw).decode(errors="surrogateescape")
