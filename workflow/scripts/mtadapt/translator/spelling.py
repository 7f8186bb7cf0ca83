"""Seeing to it that no character of a source is lost in silence.

A character that a model cannot spell is replaced by a sign that it can, and put back afterwards.
"""

import unicodedata
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from mtadapt.encoding.subwords.subwords import Subwords
from mtadapt.encoding.symbols import UNK

# Signs that are rare in text. T5 copies the first ones most faithfully.
STAND_INS = "|*+_@$§#&^~"
# Unicode's other compatibility forms, such as ﬁ and full-width commas, mean what the plain ones do.
_OF_ANOTHER_MEANING = ("<super>", "<sub>", "<fraction>", "<circle>", "<square>", "<font>")
_MOST_PLACES_NAMED = 10


class Respelt(NamedTuple):
    text: str
    originals: dict[int, str]
    """By the code point of their stand-in."""

    def restore(self, translation: str) -> str:
        return translation.translate(self.originals)


class Spelling:
    def __init__(self, subwords: Subwords, langs: Sequence[str]) -> None:
        self._subwords, self._lang = subwords, langs[0]
        self._is_pretrained = subwords.method == "pretrained"
        self._added = set(subwords.added)
        self._added_signs = {own for own in self._added if _is_sign(own, langs)}
        self._spells = cache(self._is_spelt)
        self._at_risk = cache(self._is_at_risk)
        self._plain = cache(self._plain_form)

    def respell(self, line: str, doubted: Collection[str] = ()) -> Respelt:
        """`doubted` get stand-ins too, although the model has them."""
        if not self._is_pretrained or (not doubted and all(map(self._spells, line))):
            return Respelt(line, {})
        line = "".join(map(self._plain, unicodedata.normalize("NFC", line)))
        foreign = [c for c in dict.fromkeys(line) if c in doubted or not self._spells(c)]
        free = (sign for sign in STAND_INS if sign not in line and self._is_original(sign))
        stand_ins = dict(zip(foreign, free, strict=False))
        originals = {ord(sign): character for character, sign in stand_ins.items()}
        return Respelt(line.translate(str.maketrans(stand_ins)), originals)

    def lost(self, line: str, translation: str) -> str:
        """Of the characters that the model lacks, and of the signs that only its child learnt."""
        if self._is_pretrained:
            line = unicodedata.normalize("NFC", line)
        return "".join(c for c in dict.fromkeys(line) if c not in translation and self._at_risk(c))

    def were_added(self, characters: Collection[str]) -> set[str]:
        return self._added.intersection(characters)

    def signs_not_in(self, line: str) -> set[str]:
        """Of those that a child has added. Its translation has no cause to hold one."""
        return self._added_signs.difference(line)

    def ids_of(self, added: Collection[str]) -> tuple[int, ...]:
        first = self._subwords.pieces - len(self._added)
        return tuple(first + n for n, own in enumerate(self._subwords.added) if own in added)

    def _is_at_risk(self, character: str) -> bool:
        if unicodedata.category(character) in ("Zs", "Cf", "Cc"):
            return False
        if character in self._added:
            return character in self._added_signs
        if self._spells(character):
            return False
        is_equivalent = (
            character != self._plain(character) == unicodedata.normalize("NFKC", character)
        )
        return not (self._is_pretrained and is_equivalent)

    def _is_original(self, character: str) -> bool:
        return self._spells(character) and character not in self._added

    def _is_spelt(self, character: str) -> bool:
        if not self._is_pretrained:
            return UNK not in self._subwords.encode([character], self._lang)[0]
        (ids,) = self._subwords.encode([f"0{character}0"], self._lang)
        return character in self._subwords.decode(ids, self._lang)

    def _plain_form(self, character: str) -> str:
        """One that the model can spell, and that translates alike: ﬁ as fi, and ï as i."""
        if self._spells(character):
            return character
        if unicodedata.category(character) in ("Cf", "Cc"):
            return ""
        if unicodedata.decomposition(character).startswith(_OF_ANOTHER_MEANING):
            return character
        forms = [unicodedata.normalize("NFKC", character)]
        if character.isalpha():
            forms.append(unicodedata.normalize("NFD", character)[0])
        return next((form for form in forms if all(map(self._spells, form))), character)


def _is_sign(character: str, langs: Sequence[str]) -> bool:
    """A sign is copied from the source, whereas letters and quotation marks are translated."""
    kind, name = unicodedata.category(character), unicodedata.name(character, "")
    is_greek = name.startswith(("GREEK", "MICRO")) and not {"el", "grc"} & set(langs)
    return kind[0] == "S" or kind in ("No", "Nl") or is_greek or character in "{}\\‰"


def losses_in_words(lost: Mapping[str, str]) -> str:
    """`lost` has characters by the place that lost them."""
    named = [f"{' '.join(own)} in {place}" for place, own in lost.items()]
    more = "; …" if len(named) > _MOST_PLACES_NAMED else ""
    return (
        f"{len(lost):,} translation(s) lack a character that the model can spell badly or not at "
        f"all: {'; '.join(named[:_MOST_PLACES_NAMED])}{more}"
    )
