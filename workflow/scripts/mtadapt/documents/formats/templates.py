"""The tags of Hugo, Liquid, Jinja and PHP, in a page that a site's generator has yet to fill.

The generator replaces them before anything reads the page as Markdown or HTML. So each is masked
by one character while the page is parsed, and its quotes, brackets and bars then mean nothing.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

import regex

from mtadapt.documents.formats.names import Document
from mtadapt.errors import UserError
from mtadapt.translator.markup.inline import Code, Piece, Role

# Unicode has no characters in these planes.
_MASKS = range(0x40000, 0xE0000)
MASK = re.compile(f"([{chr(_MASKS[0])}-{chr(_MASKS[-1])}])")
LINE_END = re.compile(r"\r\n?|\n")
_NO_PROSE = "highlight|code|codeblock|comment|mermaid|katex|math|schema|javascript|stylesheet"
_BLANK_LINE = r"\n[ \t\r]*\n"
# No tag runs past the next of its kind, which keeps the search linear.
_TAG = regex.compile(
    rf"(?P<code>(?<!`)\{{(?:\{{[<%]|%-?) *(?P<name>{_NO_PROSE})(?![\w-])"
    r"(?:(?![<%]-? *(?:/ *|end)?(?P=name)(?![\w-])).)*+[<%]-? *(?:/ *|end)(?P=name) *-?[>%]\}\}?)"
    r"|\{\{[<%](?:(?!\{\{[<%]|[>%]\}\}).)*+[>%]\}\}"
    rf"|\{{\{{(?:(?!\{{\{{|\}}\}}|</|`|{_BLANK_LINE}).)*+\}}\}}"
    rf"|\{{%(?:(?!\{{%|%\}}|</|`|{_BLANK_LINE}).)*+%\}}"
    rf"|\{{#\s(?:(?!\{{#|#\}}|</|`|{_BLANK_LINE}).)*+#\}}"
    r"|<\?(?:php|=)(?:(?!<\?|\?>|`).)*+\?>|<%(?:(?!<%|%>|`).)*+%>"
    rf"|{MASK.pattern}",
    regex.DOTALL,
)
_STATEMENT = re.compile(r"\{(?:\{[<%]\s*(/?)|%-?\s*(end|)|\{-?\s*(?:(/)|#))\s*([\w./-]+)")
_CONTROL = re.compile(
    r"\{[{%]-?\s*(?:if|else|elif|elsif|end|when|range|with|assign|set|include|import|extends)\b"
    r"|\{#|<\?php|<%(?!=)"
)
OPENS_A_TAG = re.compile(r"\{(?=[{%]|# )")
HOLDS_TEXT = re.compile(
    r"""\b(?:title|caption|alt|text|label|header|summary|tab)=["']|\b(?:_\(|trans )["']"""
    r"""|\b(?:tab|details|expand) (?:name=)?["']"""
)
"""A parameter that a reader will see."""


class Page:
    """A document's text with its template tags masked, and the way back."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._masks: dict[str, str] = {}
        self._tags: dict[int, str] = {}
        self.text = _TAG.sub(self._mask, document.text())
        statements = filter(None, map(_STATEMENT.match, self._masks))
        self._closed = {found[4] for found in statements if any(found.groups()[:3])}
        self.has_shortcodes = any(tag.startswith(("{{<", "{{%")) for tag in self._masks)
        self.line_starts = [0, *(end.end() for end in LINE_END.finditer(self.text)), len(self.text)]
        lines = LINE_END.split(self.text)
        self._lines_before = [0, *accumulate(1 + self.unmasked(line).count("\n") for line in lines)]

    def unmasked(self, text: str) -> str:
        return text.translate(self._tags) if self._tags else text

    def line_at(self, offset: int) -> int:
        """Give the line's number in the file, where a tag may take several."""
        return 1 + self._lines_before[bisect_right(self.line_starts, offset) - 1]

    def pieces(self, text: str) -> Iterator[Piece]:
        for number, part in enumerate(MASK.split(text)):
            yield self._code(part) if number % 2 else part

    def is_statement(self, line: str) -> bool:
        """Tell whether a line holds only tags that open, close or steer a part of the page."""
        masks = "".join(line.split())
        return bool(masks) and all(
            ord(mask) in self._tags and self._code(mask).role is not Role.WORD for mask in masks
        )

    def _mask(self, found: regex.Match[str]) -> str:
        tag = found[0]
        if found["code"]:
            self.document.skip("in code")
        elif HOLDS_TEXT.search(tag):
            self.document.skip("in template tags")
        if tag not in self._masks:
            if len(self._masks) == len(_MASKS):
                raise UserError(f"{self.document.name} has too many template tags. Split it.")
            self._masks[tag] = chr(_MASKS[len(self._masks)])
            self._tags[ord(self._masks[tag])] = tag
        return self._masks[tag]

    def _code(self, mask: str) -> Code:
        tag = self.unmasked(mask)
        statement = _STATEMENT.match(tag)
        if statement and statement[4] in self._closed:
            role = Role.CLOSES if any(statement.groups()[:3]) else Role.OPENS
            return Code(role, mask, f"{{{statement[4]}}}")
        if _CONTROL.match(tag) or (statement and re.fullmatch(_NO_PROSE, statement[4])):
            return Code(Role.BREAK, mask)
        return Code(Role.WORD, mask, text=" ".join(tag.split()))
