"""Putting translations, comments and header fields into a catalogue's own text."""

import re
from collections.abc import Iterator, Mapping, Sequence

from mtadapt.formats.po import Catalogue, Entry, Part, quoted
from mtadapt.formats.splicing import Splice, line_end_of, spliced

_WIDTH = 79
"""That of gettext's tools."""
_AFTER_TRANSLATORS_COMMENTS = ("#.", "#:", "#,", "#|")


class PoWriter:
    """Collects changes to a catalogue. Every other byte comes out as it went in."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue, self._line_end = catalogue, line_end_of(catalogue.text)
        self._splices: list[Splice] = []
        self._of_flags: list[Splice] = []
        self.charset = catalogue.charset

    def can_write(self, text: str) -> bool:
        """A file that has only ASCII so far is UTF-8 too, whatever its header says."""
        try:
            text.encode(self.charset)
        except UnicodeEncodeError:
            if self.charset == "UTF-8" or not self._is_ascii():
                return False
            self.charset = "UTF-8"
        return True

    def translate(self, entry: Entry, texts: Sequence[str]) -> None:
        """Replace an entry's translations, and mark it fuzzy."""
        forms = [""] if entry.plural is None else [f"[{form}]" for form in range(len(texts))]
        fields = map(_field, (f"msgstr{form}" for form in forms), texts)
        self._splices.append(self._lines(entry.translations_start, entry.end, "\n".join(fields)))
        if entry.is_fuzzy:
            return
        # gettext reads only an entry's last line of flags.
        flags = [comment for comment in entry.comments if comment.text.startswith("#,")]
        if flags:
            after_mark = flags[-1].start + len("#,")
            self._of_flags.append(Splice(after_mark, after_mark, " fuzzy,"))
        else:
            start = _before(entry, ("#|",))
            self._of_flags.append(self._lines(start, start, "#, fuzzy\n"))

    def comment(self, entry: Entry, lines: Sequence[str], stale: Sequence[Part]) -> None:
        """Add comments after the translator's, and remove the `stale` ones."""
        start = _before(entry, _AFTER_TRANSLATORS_COMMENTS)
        # Some tools end a line at any of Unicode's line breaks.
        comments = (f"# {' '.join(line.splitlines())}\n" for line in lines)
        self._splices.append(self._lines(start, start, "".join(comments)))
        self._splices += [Splice(comment.start, comment.end) for comment in stale]

    def content(self, fields: Mapping[str, str]) -> bytes:
        """Write the file, with these `fields` in its header, and the charset that it needs."""
        splices = [*self._header({**fields, **self._content_type()}), *self._splices]
        text = spliced(self._catalogue.text, [*splices, *self._of_flags])
        # Only a comment can have a character that the charset lacks.
        return text.encode(self.charset, "backslashreplace")

    def _is_ascii(self) -> bool:
        """Escapes may spell other characters."""
        catalogue = self._catalogue
        texts = (text for e in catalogue.messages for text in (*e.sources, *e.translations))
        return catalogue.text.isascii() and all(map(str.isascii, texts))

    def _content_type(self) -> dict[str, str]:
        stated = self._catalogue.metadata.get("Content-Type", "").partition("charset=")[2]
        is_right = stated.upper().replace("UTF8", "UTF-8") == self.charset.upper()
        return {} if is_right else {"Content-Type": f"text/plain; charset={self.charset}"}

    def _header(self, fields: Mapping[str, str]) -> Iterator[Splice]:
        catalogue, header = self._catalogue, self._catalogue.header
        added = [
            f"{key}: {value}\n" for key, value in fields.items() if key not in catalogue.metadata
        ]
        if not header:
            start = int(catalogue.text.startswith("\ufeff"))
            yield self._lines(start, start, f'msgid ""\n{_field("msgstr", "".join(added))}\n\n')
            return

        def corrected(line: str) -> str:
            key = line.partition(":")[0].strip()
            is_wrong = key in fields and fields[key] != catalogue.metadata.get(key)
            return f"{key}: {fields[key]}" if is_wrong else line

        for strings in _whole_lines(header.last_strings):
            old = "".join(string.text for string in strings)
            new = "\n".join(map(corrected, old.split("\n")))
            if new != old:
                yield Splice(strings[0].start, strings[-1].end, quoted(new))
        if added:
            is_ended = header.translations[0][-1:] in ("", "\n")
            strings_added = map(quoted, added if is_ended else ["\n", *added])
            yield self._lines(header.end, header.end, "\n".join(["", *strings_added]))

    def _lines(self, start: int, end: int, text: str) -> Splice:
        return Splice(start, end, text.replace("\n", self._line_end))


def _before(entry: Entry, marks: tuple[str, ...]) -> int:
    """The place before an entry's first comment of these kinds, or else before its keyword."""
    return next((c.start for c in entry.comments if c.text.startswith(marks)), entry.start)


def _whole_lines(strings: Sequence[Part]) -> Iterator[list[Part]]:
    """A long field of the header is wrapped into several strings."""
    run: list[Part] = []
    for string in filter(lambda string: string.text, strings):
        run.append(string)
        if string.text.endswith("\n"):
            yield run
            run = []
    if run:
        yield run


def _field(keyword: str, text: str) -> str:
    """Wrap after each line break, and after a space where a line would be too long."""
    whole = f"{keyword} {quoted(text)}"
    if len(whole) <= _WIDTH and "\n" not in text[:-1]:
        return whole
    lines = [""]
    for word in re.findall(r"[^ \n]*(?: +|\n|\Z)", text):
        if word and lines[-1] and (lines[-1][-1] == "\n" or len(quoted(lines[-1] + word)) > _WIDTH):
            lines.append("")
        lines[-1] += word
    return "\n".join([f'{keyword} ""', *map(quoted, lines)])
