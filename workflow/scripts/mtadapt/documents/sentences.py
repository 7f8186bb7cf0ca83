"""Cutting a passage into sentences, each with the codes that lie in it."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, groupby, islice
from typing import NamedTuple

from mtadapt.documents.layout import Cutter, Span
from mtadapt.documents.passages import Assembled, Cut, joined
from mtadapt.documents.syntax import icu, names
from mtadapt.documents.syntax.parsing import parsed
from mtadapt.documents.syntax.scanning import Message
from mtadapt.errors import UserError
from mtadapt.formats.limits import MOST_CHARACTERS
from mtadapt.languages import space_between_sentences
from mtadapt.translator.flags import Fault
from mtadapt.translator.markup.inline import (
    Code,
    Passage,
    Piece,
    Pieces,
    Role,
    merged,
    partners,
    read_aloud,
    with_placeholders_as_text,
)
from mtadapt.translator.markup.sentences import FIRST_MARK, MARK, Placed, Sentence
from mtadapt.translator.markup.superscripts import set_apart

MOST_CODES = 2000
"""In one passage."""
MOST_LEVELS = 100
"""Of tags within tags, which are placed by recursion."""


class _Share(NamedTuple):
    """A message of a passage, which has several if it has ICU's plurals or selects."""

    message: Message
    parts: list[Piece | Sentence]


def cut_up(passage: Passage, cutter: Cutter) -> Cut:
    """Cut a passage into sentences by its syntax, and say how to join their translations."""
    if len(read_aloud(passage.pieces)) > MOST_CHARACTERS:
        raise UserError(f"{passage.place} has over {MOST_CHARACTERS:,} characters. Break it up.")
    messages, faults = _messages(passage, cutter.langs)
    if sum(isinstance(p, Code) for message in messages for p in message.pieces) > MOST_CODES:
        raise UserError(
            f"{passage.place}: one paragraph has over {MOST_CODES:,} tags and placeholders. "
            "Break it up."
        )
    if any(_depth(message.pieces) > MOST_LEVELS for message in messages):
        raise UserError(f"{passage.place}: tags nest over {MOST_LEVELS} deep. Flatten them.")
    shares = [_Share(m, list(_parts(m.pieces, passage.place, cutter))) for m in messages]
    parts = [part for share in shares for part in share.parts]
    if len(messages) == 1 and not messages[0].finishes and not faults:
        return Cut(parts)
    return Cut(parts, partial(_assembled, passage, shares, faults))


def _depth(pieces: Pieces) -> int:
    codes = [piece for piece in pieces if isinstance(piece, Code)]
    pairs = partners(codes)
    closings = set(pairs.values())
    return max(accumulate((code in pairs) - (code in closings) for code in codes), default=0)


def _messages(passage: Passage, langs: Sequence[str]) -> tuple[list[Message], list[Fault]]:
    pieces, syntax = merged(passage.pieces), passage.syntax
    count = passage.plural.number if passage.plural else None
    branches, faults = None, []
    if syntax.isdisjoint((names.PROSE, names.LITERAL)):
        try:
            branches = icu.branches_of(pieces, langs)
        except icu.MalformedError:
            faults.append(Fault("markup", "the source's plural or select is malformed"))
    if not branches:
        return [parsed(pieces, syntax, count)], faults
    if not branches.are_sentences:
        faults.append(Fault("markup", "the branches were translated apart from their sentence"))
    messages = [
        parsed(part.pieces, syntax | {names.ICU}, part.number)
        if isinstance(part, icu.Branch)
        else Message([Code(Role.BREAK, text=part, is_text=True)])
        for part in branches.parts
    ]
    return messages, faults


def _parts(pieces: Pieces, place: str, cutter: Cutter) -> Iterator[Piece | Sentence]:
    runs = groupby(set_apart(pieces), lambda p: isinstance(p, Code) and p.role is Role.BREAK)
    for is_break, run in runs:
        yield from run if is_break else _Stretch(list(run), place).cut(cutter)


def _assembled(
    passage: Passage, shares: Sequence[_Share], faults: Sequence[Fault], parts: Sequence[Pieces]
) -> Assembled:
    """A passage whose words have not changed keeps its wrapping, access key and branches."""
    remaining = iter(parts)
    texts = [(s.message, joined(list(islice(remaining, len(s.parts)))).pieces) for s in shares]
    if all(_words(text) == _words(joined([message.pieces]).pieces) for message, text in texts):
        return Assembled(passage.pieces, faults)
    return Assembled(merged(p for message, text in texts for p in message.finished(text)), faults)


def _words(pieces: Pieces) -> list[list[str] | Code]:
    return [p.split() if isinstance(p, str) else p for p in with_placeholders_as_text(pieces)]


def _role_at(pieces: Pieces, position: int) -> Role:
    code = pieces[position]
    assert isinstance(code, Code)
    if code.role is not Role.UNTOLD:
        return code.role
    before = read_aloud(pieces[max(position - 3, 0) : position])[-1:]
    after = read_aloud(pieces[position + 1 : position + 4])[:1]
    is_glued = before.isalnum() or after.isalnum() or before in (".", "!", "?")
    return Role.POINT if is_glued else Role.WORD


class _Stretch:
    """Text between two breaks, with its codes set aside."""

    def __init__(self, pieces: Pieces, place: str) -> None:
        self._place, self._text = place, ""
        self._codes: deque[Placed] = deque()
        self._words: dict[str, Code] = {}
        said = [n for n, piece in enumerate(pieces) if read_aloud([piece]).strip()] or [0]
        for position, piece in enumerate(pieces):
            if isinstance(piece, str):
                self._text += piece
            elif _role_at(pieces, position) is Role.WORD:
                mark = chr(FIRST_MARK + len(self._words))
                self._words[mark] = piece
                self._text += mark
            else:
                self._codes.append(Placed(len(self._text), piece))
                if said[0] < position < said[-1] and piece.role in (Role.WRAP, Role.BREAK):
                    self._text += " "

    def cut(self, cutter: Cutter) -> Iterator[Piece | Sentence]:
        whole = Sentence(self._text, cutter.section, self._place, words=self._words)
        space, done = space_between_sentences(cutter.langs[1]), 0
        for start, end, section in _located(self._text, cutter.paragraph(self._text, whole.spelt)):
            yield from self._between(done, start, space)
            yield self._sentence(start, end, section)
            done = end
        yield from self._between(done, len(self._text), space)
        yield from (code for _, code in self._codes)

    def _sentence(self, start: int, end: int, section: str) -> Sentence:
        text, codes = self._text[start:end], []
        while self._codes and (
            self._codes[0].offset < end
            or (self._codes[0].offset == end and self._codes[0].code.role is Role.CLOSES)
        ):
            offset, code = self._codes.popleft()
            codes.append(Placed(offset - start, code))
        words = {mark: self._words[mark] for mark in MARK.findall(text)}
        return Sentence(text, section, self._place, codes, words)

    def _between(self, start: int, end: int, space: str) -> Iterator[Piece]:
        """All stays, but a heading's colon and the `space` after a sentence are the target's."""
        gap, is_inner = self._text[start:end], start > 0 and end < len(self._text)
        visible = gap.replace("\u200b", "").strip()
        has_codes = self._codes and self._codes[0].offset < end
        if start and visible in ("", ":", "：") and not has_codes:
            if visible:
                yield ":" if space else "："
            yield space if is_inner else gap[len(gap.rstrip()) :]
            return
        is_dropped = is_inner and not space and not visible
        for offset in range(start, end):
            is_replaced = is_dropped
            while self._codes and self._codes[0].offset == offset:
                code = self._codes.popleft().code
                yield code
                is_replaced |= code.role is Role.WRAP and self._text[offset] == " "
            if not is_replaced:
                yield self._words.get(self._text[offset], self._text[offset])


def _located(text: str, parts: Iterable[str | Span]) -> Iterator[tuple[int, int, str]]:
    """The sentence splitter changes white space, so only the other characters are counted."""
    offsets = [offset for offset, character in enumerate(text) if not character.isspace()]
    squeezed, position = "".join(text.split()), 0
    for part in parts:
        characters = "".join((part.text if isinstance(part, Span) else part).split())
        start = squeezed.index(characters, position)
        position = start + len(characters)
        if isinstance(part, Span) and characters:
            yield offsets[start], offsets[position - 1] + 1, part.section
