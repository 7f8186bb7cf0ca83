"""A message in the course of being read, by one syntax after another."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import regex

from mtadapt.translator.markup.inline import Code, Piece, Pieces, Role, merged, read_aloud
from mtadapt.translator.markup.placeholders import Placeholder

WORD, TAG, BREAK = "\ufffc", "\ufff9", "\ufffa"
"""What later syntaxes see in place of each character that an earlier one has claimed."""
MASKS = WORD + TAG + BREAK
A_WORD, A_BREAK, A_POINT = Code(Role.WORD), Code(Role.BREAK), Code(Role.POINT)

Finish = Callable[[Pieces], Pieces]
"""Writes something of a message's syntax into its translation."""


class Claim(NamedTuple):
    start: int
    end: int
    meaning: Piece = A_WORD
    """A code, which is given the claimed text, or else the text that the model reads instead."""
    escapes: Mapping[str, str] = {}
    """How characters must be spelt in a message that has this."""

    @classmethod
    def over(
        cls, span: tuple[int, int], meaning: Piece = A_WORD, escapes: Mapping[str, str] = {}
    ) -> "Claim":
        return cls(*span, meaning, escapes)


class Message(NamedTuple):
    """What is to be translated, and how to make a message of its translation."""

    pieces: Pieces
    finishes: Sequence[Finish] = ()

    def finished(self, translation: Pieces) -> Pieces:
        for finish in self.finishes:
            translation = merged(finish(translation))
        return translation


class Scan:
    """Each syntax claims parts of `text`. A claim may hold earlier ones, but never cuts one."""

    def __init__(self, pieces: Pieces, syntax: frozenset[str]) -> None:
        self.syntax = syntax
        self.source = flattened(pieces)
        self.text = self.source
        """With masks over all that is claimed, so its offsets are the source's."""
        self.claims: list[Claim] = []
        self.escapes: dict[str, str] = {}
        self.finishes: list[Finish] = []
        self._codes = codes_by_offset(pieces)
        self._is_inside = bytearray(len(self.source) + 1)

    def declares(self, *names: str) -> bool:
        return not self.syntax.isdisjoint(names)

    def claim(self, claims: Iterable[Claim]) -> None:
        """The claims come in the order of the text."""
        parts, done = [], 0
        for claim in claims:
            start, end = claim.start, claim.end
            if start >= done and self._is_free(start, end):
                self.claims.append(claim)
                self._is_inside[start + 1 : end] = b"\1" * (end - start - 1)
                parts += [self.text[done:start], _mask(claim.meaning) * (end - start)]
                done = end
        if parts:
            self.text = "".join([*parts, self.text[done:]])

    def claim_all(self, pattern: regex.Pattern, code: Code = A_WORD) -> None:
        self.claim(Claim.over(found.span(), code) for found in pattern.finditer(self.text))

    def claim_pairs(self, pattern: regex.Pattern, name: str) -> None:
        """The pattern's groups `opens` and `closes` are tags around text."""
        self.claim(
            Claim.over(found.span(group), Code(role, name=name))
            for found in pattern.finditer(self.text)
            for group, role in (("opens", Role.OPENS), ("closes", Role.CLOSES))
        )

    def message(self) -> Message:
        outermost = list(self._outermost())
        escapes, ambiguous = self._escapes([claim for claim, _ in outermost])
        pieces: Pieces = []
        done = 0
        for claim, inner in outermost:
            pieces += self._between(done, claim.start)
            is_ambiguous = isinstance(claim.meaning, str) and claim.meaning in ambiguous
            meaning = A_WORD if is_ambiguous else claim.meaning
            if isinstance(meaning, Code):
                meaning = self._code(meaning, claim, inner)
            pieces.append(meaning)
            done = claim.end
        pieces += self._between(done, len(self.source))
        escaping = [partial(_escaped, escapes)] if escapes else []
        return Message(merged(pieces), [*self.finishes, *escaping])

    def _is_free(self, start: int, end: int) -> bool:
        """A tag of the file's is never claimed, as it might be parted from its partner."""
        if self._is_inside[start] or self._is_inside[end]:
            return False
        held = (self._codes.get(offset) for offset in range(start, end)) if self._codes else ()
        return not any(code and code.role in (Role.OPENS, Role.CLOSES) for code in held)

    def _outermost(self) -> Iterator[tuple[Claim, list[Claim]]]:
        """Each with those that it holds. Of two claims to the same text, the later counts."""
        latest_first = self.claims[::-1]
        ordered = sorted(latest_first, key=lambda c: (c.start, c.start < c.end, -c.end))
        position = 0
        while position < len(ordered):
            first, position = position, position + 1
            while position < len(ordered) and ordered[position].start < ordered[first].end:
                position += 1
            yield ordered[first], ordered[first + 1 : position]

    def _escapes(self, claims: Sequence[Claim]) -> tuple[dict[str, str], set[str]]:
        """How to spell characters, and those that the source itself spells in several ways."""
        spellings = defaultdict(set)
        for escapes in (self.escapes, *(claim.escapes for claim in claims)):
            for character, spelling in escapes.items():
                spellings[character].add(spelling)
        ambiguous = {c for c, ways in spellings.items() if len(ways) > 1 or c in self.text}
        return {c: min(ways) for c, ways in spellings.items() if c not in ambiguous}, ambiguous

    def _code(self, code: Code, claim: Claim, inner: Sequence[Claim]) -> Code:
        if code.role is Role.WORD and any(_takes_next_argument(c.meaning) for c in inner):
            code = Placeholder(takes_next_argument=True)
        held = self._between(claim.start, claim.end)
        if all(isinstance(piece, str) for piece in held):
            return replace(code, text=self.source[claim.start : claim.end], is_text=True)
        return replace(code, text=read_aloud(held), stands_for=tuple(held))

    def _between(self, start: int, end: int) -> Pieces:
        return pieces_between(self.source, self._codes, start, end)


def flattened(pieces: Pieces) -> str:
    """The text, with one mask for each code."""
    return "".join(piece if isinstance(piece, str) else _mask(piece) for piece in pieces)


def codes_by_offset(pieces: Pieces) -> dict[int, Code]:
    codes, offset = {}, 0
    for piece in pieces:
        if isinstance(piece, Code):
            codes[offset] = piece
        offset += len(piece) if isinstance(piece, str) else 1
    return codes


def pieces_between(flat: str, codes: Mapping[int, Code], start: int, end: int) -> Pieces:
    """Undo `flattened`, for a part."""
    if not codes:
        return [flat[start:end]]
    return merged(codes.get(offset, flat[offset]) for offset in range(start, end))


def escape(found: regex.Match, character: str) -> Claim:
    """The model reads the character itself, and its translation is spelt as the source was."""
    return Claim.over(found.span(), character, {character: found[0]})


def _mask(meaning: Piece) -> str:
    if isinstance(meaning, str) or meaning.role in (Role.WORD, Role.UNTOLD):
        return WORD
    return BREAK if meaning.role in (Role.BREAK, Role.WRAP) else TAG


def _takes_next_argument(meaning: Piece) -> bool:
    return isinstance(meaning, Placeholder) and meaning.takes_next_argument


def _escaped(escapes: Mapping[str, str], pieces: Pieces) -> Pieces:
    """A sentence from a memory is spelt already, and may have numbered its arguments: `%2$s`."""
    spellings = [*filter(None, escapes.values()), *escapes]
    pattern = re.compile(rf"(?!%\d+\$)(?:{'|'.join(map(re.escape, spellings))})")
    return [
        pattern.sub(lambda found: escapes.get(found[0], found[0]), p) if isinstance(p, str) else p
        for p in pieces
    ]
