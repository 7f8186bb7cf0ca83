"""Cutting a passage into sentences, each with the codes that lie in it."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import groupby

from mtadapt.documents.layout import Cutter, Span
from mtadapt.documents.passages import Cut
from mtadapt.errors import UserError
from mtadapt.formats.limits import MOST_CHARACTERS
from mtadapt.languages import space_between_sentences
from mtadapt.translator.markup.inline import Code, Passage, Piece, Pieces, Role, read_aloud
from mtadapt.translator.markup.placeholders import protected, role_at
from mtadapt.translator.markup.sentences import FIRST_MARK, MARK, Placed, Sentence
from mtadapt.translator.markup.superscripts import set_apart

MOST_CODES = 2000
"""In one passage."""


def cut_up(passage: Passage, cutter: Cutter, placeholders: bool = True) -> Cut:
    """Cut a passage into sentences by its syntax, and say how to put it together again."""
    return Cut(list(sentences_in(passage, cutter, placeholders)))


def sentences_in(
    passage: Passage, cutter: Cutter, placeholders: bool = True
) -> Iterator[Piece | Sentence]:
    """Yield a passage's sentences and what lies between them. A memory's match stays whole."""
    if len(read_aloud(passage.pieces)) > MOST_CHARACTERS:
        raise UserError(f"{passage.place} has over {MOST_CHARACTERS:,} characters. Break it up.")
    pieces = protected(passage.pieces, placeholders)
    if sum(isinstance(piece, Code) for piece in pieces) > MOST_CODES:
        raise UserError(
            f"{passage.place}: one paragraph has over {MOST_CODES:,} tags and placeholders. "
            "Break it up."
        )
    pieces = set_apart(pieces)
    if read_aloud(pieces) in cutter.memory:
        yield from _Stretch(pieces, passage.place).cut(cutter)
        return
    for is_break, run in groupby(pieces, lambda p: isinstance(p, Code) and p.role is Role.BREAK):
        stretch = list(run)
        yield from stretch if is_break else _Stretch(stretch, passage.place).cut(cutter)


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
            elif role_at(pieces, position) is Role.WORD:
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
