"""Reading a gettext catalogue as gettext does, with the place of each part in its text.

polib knows few of C's escapes, and cannot say where anything stood.
"""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from mtadapt.errors import UserError
from mtadapt.formats.text import require_line_feeds

_KEYWORD = r"msgctxt|msgid_plural|msgid|msgstr(?:\s*\[\s*\d{1,9}\s*\])?|domain"
_STRING = r'"(?>(?:[^"\\\n]++|\\\r?[\s\S])*)"'
_TOKEN = re.compile(
    rf"(?P<comment>#[^\n]*\n?)|(?P<keyword>{_KEYWORD})|(?P<string>{_STRING})|[^\s\ufeff]"
)
_PREVIOUS = re.compile(rf"(msgid_plural|msgid)\s*((?:{_STRING}\s*)+)")
_ESCAPE = re.compile(r"\\(?:([0-7]{1,3})|x([0-9A-Fa-f]+)|(\r?\n|.))")
_NAMED = dict(zip('abfnrtv"\\', '\a\b\f\n\r\t\v"\\', strict=True))
_ESCAPED = {
    **{code: f"\\{code:03o}" for code in (*range(32), 127)},
    **{ord(character): f"\\{name}" for name, character in _NAMED.items()},
}
_CHARSET = re.compile(rb"Content-Type:[^\\]{0,99}?charset=([\w.:-]+)")
_FIRST_SOURCE = re.compile(rb'^msgid\s*"[^"]', re.MULTILINE)
_ASCII = bytes(range(32, 127))
_UNSTATED_CHARSET = "CHARSET"


class Part(NamedTuple):
    """A comment, or what a string says, and where it stands."""

    text: str
    start: int
    end: int


@dataclass
class Entry:
    line: int
    start: int
    """Of its first keyword, after its comments."""
    comments: list[Part]
    """Each ends after its line's end."""
    context: str | None = None
    source: str = ""
    plural: str | None = None
    translations: list[str] = field(default_factory=list)
    translations_start: int = 0
    last_strings: list[Part] = field(default_factory=list)

    @property
    def end(self) -> int:
        return self.last_strings[-1].end

    @property
    def sources(self) -> list[str]:
        return [self.source] if self.plural is None else [self.source, self.plural]

    @property
    def flags(self) -> list[str]:
        return ",".join(self.said_after("#,")).replace(",", " ").split()

    @property
    def is_fuzzy(self) -> bool:
        return "fuzzy" in self.flags

    def said_after(self, mark: str) -> list[str]:
        return [text[len(mark) :] for text, _, _ in self.comments if text.startswith(mark)]

    def previous_sources(self) -> list[str]:
        """The `msgid` and any `msgid_plural` that the translation was made for."""
        found = _PREVIOUS.findall("\n".join(self.said_after("#|")))
        joined = ("".join(map(_unquoted, re.findall(_STRING, strings))) for _, strings in found)
        return [text.encode(errors="surrogateescape").decode(errors="replace") for text in joined]


class _Field(NamedTuple):
    keyword: str
    start: int
    comments: list[Part]
    strings: list[Part]


class Catalogue:
    """A PO file's text, its header and its messages."""

    def __init__(self, content: bytes, name: object, encoding: str | None = None) -> None:
        """Without an `encoding`, it has the header's charset."""
        self._name, self.charset = name, encoding or _charset_of(content, name)
        self.text = self._decoded(content)
        require_line_feeds(self.text, name)
        self.obsolete = 0
        entries = list(self._entries())
        self.header = next((e for e in entries if not e.source and e.context is None), None)
        self.messages = [entry for entry in entries if entry.source]
        lines = self.header.translations[0].split("\n") if self.header else []
        fields = (line.partition(":") for line in lines)
        self.metadata = {key.strip(): value.strip() for key, colon, value in fields if colon}

    def _decoded(self, content: bytes) -> str:
        try:
            text = content.decode(self.charset)
        except UnicodeDecodeError as error:
            raise self._undecoded(content.count(b"\n", 0, error.start) + 1) from None
        if "\0" in text:
            raise self._undecoded(text.count("\n", 0, text.index("\0")) + 1)
        return text

    def _fields(self) -> Iterator[_Field]:
        current: _Field | None = None
        comments: list[Part] = []
        for token in _TOKEN.finditer(self.text):
            if token["string"] and current:
                current.strings.append(Part(_unquoted(token[0]), *token.span()))
                continue
            if token[0] == '"':
                raise self._invalid(token.start(), "a string is not closed")
            if current:
                yield current
            current = None
            if token["keyword"]:
                current = _Field("".join(token[0].split()), token.start(), comments, [])
                comments = []
            elif not token["comment"]:
                raise self._invalid(token.start(), "this is no part of an entry")
            elif token[0].startswith("#~"):
                self.obsolete += token[0][2:].split()[:1] == ["msgid"]
                comments = []
            else:
                comments.append(Part(token[0].rstrip("\r\n"), *token.span()))
        if current:
            yield current

    def _entries(self) -> Iterator[Entry]:
        entry: Entry | None = None
        line, expected = 1, ["msgctxt", "msgid"]
        for keyword, start, comments, strings in self._fields():
            if keyword == "domain":
                continue
            if keyword not in expected:
                raise self._invalid(start, f"{keyword} stands where {expected[-1]} is expected")
            if not strings:
                raise self._invalid(start, f"{keyword} has no string")
            if not entry or (entry.translations and not keyword.startswith("msgstr")):
                if entry:
                    yield entry
                line += self.text.count("\n", entry.start if entry else 0, start)
                entry = Entry(line, start, comments)
            expected = _add(entry, keyword, self._joined(strings), start)
            entry.last_strings = strings
        if entry and not entry.translations:
            raise self._invalid(entry.start, "the last message has no msgstr")
        if entry:
            yield entry

    def _joined(self, strings: list[Part]) -> str:
        """Escapes stand for bytes, of which several may spell one character."""
        text = "".join(string.text for string in strings).partition("\0")[0]
        if not re.search("[\udc80-\udcff]", text):
            return text
        try:
            return text.encode(self.charset, "surrogateescape").decode(self.charset)
        except UnicodeError:
            raise self._undecoded(self._line_at(strings[0].start)) from None

    def _line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def _invalid(self, offset: int, problem: str) -> UserError:
        return UserError(
            f"{self._name}, line {self._line_at(offset)}: no valid PO file: {problem}. "
            "Check it with msgfmt."
        )

    def _undecoded(self, line: int) -> UserError:
        return UserError(
            f"{self._name}, line {line}: this is not {self.charset} text. Save it as UTF-8, and "
            "give that charset in its header."
        )


def quoted(text: str) -> str:
    return f'"{text.translate(_ESCAPED)}"'


def _add(entry: Entry, keyword: str, text: str, start: int) -> list[str]:
    """Put a field into its entry, and return the keywords that may follow."""
    if keyword == "msgctxt":
        entry.context = text
        return ["msgid"]
    if keyword == "msgid":
        entry.source = text
        return ["msgid_plural", "msgstr"]
    if keyword == "msgid_plural":
        entry.plural = text
        return ["msgstr[0]"]
    if not entry.translations:
        entry.translations_start = start
    entry.translations.append(text)
    further = [] if entry.plural is None else [f"msgstr[{len(entry.translations)}]"]
    return [*further, "msgctxt", "msgid"]


def _unquoted(string: str) -> str:
    return _ESCAPE.sub(_unescaped, string[1:-1]) if "\\" in string else string[1:-1]


def _unescaped(escape: re.Match[str]) -> str:
    octal, hexadecimal, name = escape.groups()
    if name:
        # Some tools write escapes that C lacks, as before an apostrophe.
        return "" if name.endswith("\n") else _NAMED.get(name, escape[0])
    byte = int(octal, 8) % 256 if octal else int(hexadecimal[-2:], 16)
    return bytes([byte]).decode("ascii", "surrogateescape")


def _charset_of(content: bytes, name: object) -> str:
    """A template's is UTF-8, and so is ASCII, which no translation could be written in."""
    first_source = _FIRST_SOURCE.search(content)
    stated = _CHARSET.search(content[: first_source.start() if first_source else None])
    charset = stated[1].decode() if stated else _UNSTATED_CHARSET
    if charset == _UNSTATED_CHARSET or content.startswith(codecs.BOM_UTF8):
        return "UTF-8"
    try:
        if _ASCII.decode().encode(charset) == _ASCII:
            return "UTF-8" if codecs.lookup(charset).name in ("ascii", "utf-8") else charset
    except (LookupError, UnicodeError):
        pass
    raise UserError(
        f"{name} has the charset '{charset}', which no PO file can have. Save it as UTF-8, and "
        "give that charset in its header."
    )
