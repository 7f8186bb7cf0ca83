"""Cutting a passage into sentences, each with the codes that lie in it."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from mtadapt.documents.layout import Cutter, Span
from mtadapt.errors import UserError
from mtadapt.languages import space_between_sentences
from mtadapt.translator.markup.inline import Code, Passage, Piece, Pieces, Role, read_aloud
from mtadapt.translator.markup.placeholders import protected, role_at
from mtadapt.translator.markup.sentences import FIRST_MARK, MARK, Placed, Sentence
from mtadapt.translator.markup.superscripts import set_apart

MOST_CODES = 2000
"""In one passage."""


def sentences_in(
    passage: Passage, cutter: Cutter, is_known: Callable[[str], bool]
) -> Iterator[Piece | Sentence]:
    """And what lies between them. A passage that the memory knows stays whole."""
    pieces = protected(passage.pieces)
    if sum(isinstance(piece, Code) for piece in pieces) > MOST_CODES:
        raise UserError(
            f"{passage.place}: one paragraph has over {MOST_CODES:,} tags and placeholders. "
            "Break it up."
        )
    pieces = set_apart(pieces)
    if is_known(read_aloud(pieces)):
        yield from _Stretch(pieces, passage.place).cut(None, cutter)
        return
    for is_break, run in groupby(pieces, lambda p: isinstance(p, Code) and p.role is Role.BREAK):
        own = list(run)
        yield from own if is_break else _Stretch(own, passage.place).cut(is_known, cutter)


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
                self._words[mark := chr(FIRST_MARK + len(self._words))] = piece
                self._text += mark
            else:
                self._codes.append(Placed(len(self._text), piece))
                is_inner = said[0] < position < said[-1]
                self._text += " " * (is_inner and piece.role in (Role.WRAP, Role.BREAK))

    def cut(
        self, is_known: Callable[[str], bool] | None, cutter: Cutter
    ) -> Iterator[Piece | Sentence]:
        """Without `is_known`, all is one sentence."""
        text, done = self._text, 0
        whole = Sentence(text, cutter.section, self._place, words=self._words)
        parts: list[str | Span] = [Span(text, cutter.section)]
        if is_known:
            parts = list(cutter.paragraph(text, lambda own: is_known(whole.spelt(own))))
        for start, end, section in _located(text, parts):
            is_between_sentences = done and not text[done:start].strip()
            space = space_between_sentences(cutter.langs[1]) if is_between_sentences else None
            yield from self._as_it_is(done, start, space)
            yield self._sentence(start, end, section)
            done = end
        yield from self._as_it_is(done, len(text), None)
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

    def _as_it_is(self, start: int, end: int, space: str | None) -> Iterator[Piece]:
        """`space` takes the place of the white space between two sentences."""
        if space and start == end:
            yield space
        for offset in range(start, end):
            is_replaced = space == ""
            while self._codes and self._codes[0].offset == offset:
                yield (code := self._codes.popleft().code)
                is_replaced |= code.role is Role.WRAP and self._text[offset] == " "
            if not is_replaced:
                yield self._words.get(self._text[offset], self._text[offset])


def _located(text: str, parts: Sequence[str | Span]) -> Iterator[tuple[int, int, str]]:
    """The sentence splitter changes white space, so only the other characters are counted."""
    offsets = [offset for offset, character in enumerate(text) if not character.isspace()]
    squeezed, position = "".join(text.split()), 0
    for part in parts:
        own = "".join((part.text if isinstance(part, Span) else part).split())
        if isinstance(part, Span) and own:
            start = squeezed.index(own, position)
            position = start + len(own)
            yield offsets[start], offsets[position - 1] + 1, part.section
        elif squeezed.startswith(own, position):
            position += len(own)
