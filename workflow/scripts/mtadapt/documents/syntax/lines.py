"""A message's lines: which are wrapped prose, and which stay, with their indents and columns."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from mtadapt.documents.syntax import names
from mtadapt.documents.syntax.scanning import A_BREAK, BREAK, MASKS, TAG, Claim, Scan
from mtadapt.documents.syntax.wrapping import Column, Paragraph, laid_out, width_of

_NUMBERING = r"\(?(?:\d{1,2}(?:\.\d+)*|[a-z])\)|\d{1,2}(?:\.\d+)*\."
MARKER = rf"(?:[-*+•–>]|\[[ xX]\]|#{{1,6}}|{_NUMBERING})[^\S\n]"
"""What opens an item of a list, or a heading."""
_WIDE, _TERMINAL_WIDTH, _MOST_WIDTH, _FULL = 50, 80, 160, 0.75
_FEW_WORDS, _SHORT_WORD = 3, 3

_LINE = regex.compile(
    rf"^(?P<indent>[ \t]*+(?:[#>] ++)?)(?P<term>(?:{BREAK}++ *+)*+)(?P<marker>{MARKER} *+)?"
    r"(?P<body>(?:[ \t]*+[^ \t\r\n]++)*+)",
    regex.MULTILINE,
)
_LABEL = regex.compile(r"\p{Lu}[\p{L} ]{0,20}: |\p{Ll}+: ")
_COLUMN = regex.compile(r"(?<![.!?][\"')]?| )(?: {3}|  (?!\p{Ll}))|\t")
_STOP = regex.compile(
    rf"(?<!\be\.g|\bi\.e)[\p{{Sentence_Terminal}}…][\"'”’)\]{TAG}]*$", regex.REVERSE
)
_FIRST_WORD = regex.compile(rf"[\"'“‘(\[{TAG}]*+(\S*)")
_SPACE = regex.compile(r"[ \t\r\n]{2,}+|[\t\r\n]")
# Two spaces in mid-sentence are a slip, unless the line starts as a table's does.
_SLIP = regex.compile(r"(?<=[\p{L}\d,])  (?=[\p{Ll}\d])(?<!(?:^|\n)\P{L}[^\n]{0,60})")


class _Line(NamedTuple):
    indent: str
    has_term: bool
    """Whether it opens with an option or a menu's key."""
    is_item: bool
    """Whether it cannot go on from the line before."""
    column: int
    """Of its text."""
    body: str
    start: int
    """Of its text, with any marker."""
    end: int
    width: int

    @property
    def has_stop(self) -> bool:
        return bool(_STOP.match(self.body)) or self.body.endswith((":", BREAK))


def may_go_on(line: str, following: str) -> bool:
    """Whether a sentence could run from one line into the next, whatever lies around them."""
    text = line.rstrip()
    is_short = len(text) < _WIDE and not text.endswith(",") and following[:1].isupper()
    return not is_short and len(text) <= _MOST_WIDTH and not _STOP.match(text)


def read(scan: Scan) -> None:
    before = len(scan.claims)
    stated = [name for name in scan.syntax if name.startswith(names.WRAPPED_AT)]
    if stated or "\n" in scan.text:
        width = int(stated[0].removeprefix(names.WRAPPED_AT)) if stated else None
        scan.claim(_paragraph_claims(scan, width))
    is_typed = not scan.declares(names.PROSE)
    scan.claim([
        _space(found, scan.source, is_typed)
        for found in _SPACE.finditer(scan.text)
        if not _SLIP.match(scan.text, found.start())
    ])  # fmt: skip
    if any(isinstance(claim.meaning, Paragraph | Column) for claim in scan.claims[before:]):
        scan.finishes.append(laid_out)


def _space(found: regex.Match, source: str, is_typed: bool) -> Claim:
    start, end = found.span()
    before = source[max(start - _TERMINAL_WIDTH, 0) : start].rpartition("\n")[2]
    is_column = before.strip() and not found[0].strip(" ") and end < len(source)
    if is_typed and is_column and _COLUMN.match(source, start) and len(before) < _TERMINAL_WIDTH:
        return Claim(start, end, Column(ends_at=width_of(before + found[0])))
    return Claim(start, end, A_BREAK)


def _paragraph_claims(scan: Scan, stated_width: int | None) -> Iterator[Claim]:
    lines = [_line(found, scan.source) for found in _LINE.finditer(scan.text)]
    widest = min(max(line.width for line in lines), _TERMINAL_WIDTH)
    paragraphs = _paragraphs(lines, widest, stated_width is not None)
    is_wrapped = widest >= _WIDE and any(len(paragraph) > 1 for paragraph in paragraphs)
    line_end = "\r\n" if "\r\n" in scan.source else "\n"
    for first, *rest in paragraphs:
        is_prose = is_wrapped and not first.is_item and first.width <= widest
        if not first.body or not (rest or stated_width or is_prose):
            continue
        width = stated_width or max(widest, *(line.width for line in (first, *rest)))
        indent = rest[0].indent if rest else first.indent.ljust(first.column)
        yield Claim(first.start, first.start, Paragraph(width=width, line_break=line_end + indent))
        for line, following in zip([first, *rest], rest, strict=False):
            is_hyphenated = regex.search(r"\p{L}-$", line.body[-2:])
            yield Claim(line.end, following.start, "" if is_hyphenated else " ")


def _line(found: regex.Match, source: str) -> _Line:
    body, start = found["body"], found.start()
    is_item = found["term"] or found["marker"] or _LABEL.match(body) or _COLUMN.search(body)
    return _Line(
        found["indent"],
        bool(found["term"]),
        bool(is_item),
        width_of(source[start : found.start("body")]),
        body,
        found.end("term"),
        found.end(),
        width_of(source[start : found.end()]),
    )


def _paragraphs(lines: Sequence[_Line], widest: int, is_wrapped: bool) -> list[list[_Line]]:
    reaches_a_stop = [False] * (len(lines) + 1)
    for number, line in reversed(list(enumerate(lines))):
        is_prose = bool(line.body) and not line.is_item
        reaches_a_stop[number] = is_prose and (line.has_stop or reaches_a_stop[number + 1])
    paragraphs = [[lines[0]]]
    for number, line in enumerate(lines[1:], 1):
        paragraph = paragraphs[-1]
        is_text = paragraph[-1].body and line.body and line.start + len(line.body) == line.end
        if not is_text or line.has_term:
            paragraphs.append([line])
        elif is_wrapped or _goes_on(paragraph, line, widest, reaches_a_stop[number]):
            paragraph.append(line)
        else:
            paragraphs.append([line])
    return paragraphs


def _goes_on(paragraph: Sequence[_Line], line: _Line, widest: int, reaches_a_stop: bool) -> bool:
    """Whether a sentence runs from the paragraph's last line into this one."""
    first, last = paragraph[0], paragraph[-1]
    words, next_word = last.body.split(), _FIRST_WORD.match(line.body)[1]
    if last.has_stop or last.width > _MOST_WIDTH or not line.body.strip(MASKS) or not words:
        return False
    hangs = first.column > len(first.indent) and len(line.indent) >= first.column
    ends_in_a_particle = words[-1].islower() and len(words[-1]) <= _SHORT_WORD
    is_open = words[-1].endswith(",") or (ends_in_a_particle and last.width >= _WIDE / 2)
    is_full = last.width >= _WIDE and last.width + len(next_word) >= _FULL * widest
    if line.is_item and not (hangs and is_full and not _COLUMN.search(line.body)):
        return False
    if len(paragraph) > 1 and len(line.indent) < len(last.indent) - 2 * hangs:
        return False
    if hangs:
        return is_full or is_open or next_word[:1].islower()
    if first.has_term or len(words) < _FEW_WORDS:
        return False
    if next_word[:1].islower():
        # The lines of a list all start alike.
        return is_full or is_open or reaches_a_stop or first.body[0].isupper()
    if not is_full:
        return words[-1].endswith(",") and reaches_a_stop
    may_open_a_sentence = next_word.istitle() and len(next_word) > 1
    is_amid_prose = len(paragraph) > 1 or (line.width >= _FULL * widest and not line.has_stop)
    return is_open or (reaches_a_stop and (is_amid_prose or not may_open_a_sentence))
