"""Seeing to it that no character of a source is lost in silence.

A character that a model cannot spell is replaced by a sign that it can, and put back afterwards.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from mtadapt.encoding.subwords.pretrained import contexts_at
from mtadapt.encoding.subwords.punctuation import ASCII_MARKS
from mtadapt.encoding.subwords.subwords import Subwords
from mtadapt.encoding.symbols import UNK

# Signs that are rare in text. T5 copies the first ones most faithfully.
STAND_INS = "|*+_@$§#&^~"
# Unicode's other compatibility forms, such as ﬁ and full-width commas, mean what the plain ones do.
_OF_ANOTHER_MEANING = ("<super>", "<sub>", "<fraction>", "<circle>", "<square>", "<font>")
UNWRITABLE = "\ufffd"
"""Stands among lost characters for one that a translation needs, and the model lacks."""
_MOST_NAMED = 8


class Respelt(NamedTuple):
    text: str
    originals: dict[int, str]
    """By the code point of their stand-in."""

    def restore(self, translation: str) -> str:
        return translation.translate(self.originals)


class Retry(NamedTuple):
    barred: tuple[int, ...]
    doubted: frozenset[str]
    """The characters to give stand-ins, as the model dropped them."""
    is_a_must: bool
    """Whether the first try is unusable, even if the second loses more."""
    report: str


class Spelling:
    def __init__(self, subwords: Subwords, langs: Sequence[str]) -> None:
        self._subwords, self._lang = subwords, langs[0]
        self._respells = subwords.may_lack_characters
        self._added = subwords.added
        self._added_signs = {added for added in self._added if _is_sign(added, langs)}
        self._spells = cache(self._is_spelt)
        self._at_risk = cache(self._is_at_risk)
        self._plain = cache(self._plain_form)

    def respell(self, line: str, doubted: Collection[str] = ()) -> Respelt:
        """`doubted` get stand-ins too, although the model has them."""
        if not self._respells or (not doubted and all(map(self._spells, line))):
            return Respelt(line, {})
        words = unicodedata.normalize("NFC", line).split(" ")
        plain = {
            word: self._plain_word(word)
            for word in words
            if any(character in doubted for character in word) or not self._spells_word(word)
        }
        characters = dict.fromkeys("".join(plain.get(word, word) for word in words))
        foreign = [
            character
            for character in dict.fromkeys("".join(plain.values()))
            if character in doubted or not self._spells(character)
        ]
        free = (sign for sign in STAND_INS if sign not in characters and self._is_original(sign))
        stand_ins = dict(zip(foreign, free, strict=False))
        table = str.maketrans(stand_ins)
        respelt = {word: form.translate(table) for word, form in plain.items()}
        originals = {ord(sign): character for character, sign in stand_ins.items()}
        return Respelt(" ".join(respelt.get(word, word) for word in words), originals)

    def lost(self, line: str, translation: str) -> str:
        """Of the characters that the model lacks, and of the signs that only its child learnt."""
        if self._respells:
            line = unicodedata.normalize("NFC", line)
        at_risk = filter(self._at_risk, dict.fromkeys(line))
        return "".join(c * (line.count(c) - translation.count(c)) for c in at_risk)

    def retry(self, line: str, translation: str, lost: str) -> Retry | None:
        """A new character starts out likely wherever the parent lacked one, and so can intrude."""
        doubted = frozenset(self._added.keys() & set(lost))
        signs = self._added_signs.difference(line)
        letters = {
            letter
            for place, letter in enumerate(translation)
            if letter in self._added and letter not in line
            if self._is_out_of_place(translation, place)
        }
        lacks_one = bool(letters) or UNWRITABLE in lost
        is_a_must = lacks_one or not signs.isdisjoint(translation)
        if not doubted and not is_a_must:
            return None
        barred = signs | doubted
        if lacks_one:
            # Once one added letter is barred, another would take its place.
            kept = set(line) | (set(translation) - letters)
            barred |= set(filter(_is_cased, self._added)) - kept
        numbered = enumerate(self._added, self._subwords.pieces - len(self._added))
        ids = (id_ for id_, character in numbered if character in barred)
        return Retry((UNK, *ids), doubted, is_a_must, UNWRITABLE if lacks_one else "")

    def _is_out_of_place(self, translation: str, place: int) -> bool:
        """A letter that the corpora have beside neither of its neighbours, as in `thyroœde`."""
        letter = translation[place]
        seen = self._added[letter].contexts
        is_judged = _is_cased(letter) and letter not in self._added_signs
        return is_judged and not any(context in seen for context in contexts_at(translation, place))

    def _is_at_risk(self, character: str) -> bool:
        if unicodedata.category(character) in ("Zs", "Cf", "Cc"):
            return False
        if character in self._added:
            return character in self._added_signs
        if self._spells(character):
            return False
        if not self._respells or self._plain(character) == character:
            return True
        return self._plain(character) not in _equivalents(character)

    def _is_original(self, character: str) -> bool:
        return self._spells(character) and character not in self._added

    def _is_spelt(self, character: str) -> bool:
        if not self._respells:
            return UNK not in self._subwords.encode([character], self._lang)[0]
        (ids,) = self._subwords.encode([f"0{character}0"], self._lang)
        return character in self._subwords.decode(ids, self._lang)

    def _spells_word(self, word: str) -> bool:
        """A vocabulary may have a character only within a longer piece, as in `▁–`."""
        if all(map(self._spells, word)):
            return True
        (ids,) = self._subwords.encode([word], self._lang)
        return self._subwords.decode(ids, self._lang) == word

    def _plain_word(self, word: str) -> str:
        return "".join(map(self._plain, word)).strip(" ")

    def _plain_form(self, character: str) -> str:
        """One that the model can spell, and that translates alike: ﬁ as fi, ’ as ', and ï as i."""
        if self._spells(character):
            return character
        if unicodedata.category(character) in ("Cf", "Cc"):
            return ""
        if unicodedata.decomposition(character).startswith(_OF_ANOTHER_MEANING):
            return character
        forms = _equivalents(character)
        if character.isalpha():
            forms.append(unicodedata.normalize("NFD", character)[0])
        return next((form for form in forms if all(map(self._spells, form))), character)


def _equivalents(character: str) -> list[str]:
    """The forms that lose nothing of its meaning."""
    forms = [unicodedata.normalize("NFKC", character)]
    if character in ASCII_MARKS:
        forms.append(ASCII_MARKS[character])
    return forms


def _is_cased(character: str) -> bool:
    """An alphabet's letters have few neighbours, unlike ideographs."""
    return character.lower() != character.upper()


def _is_sign(character: str, langs: Sequence[str]) -> bool:
    """A sign is copied from the source, whereas letters and quotation marks are translated."""
    kind, name = unicodedata.category(character), unicodedata.name(character, "")
    is_greek = name.startswith(("GREEK", "MICRO")) and not {"el", "grc"} & set(langs)
    return kind[0] == "S" or kind in ("No", "Nl") or is_greek or character in "{}\\‰"


def loss_in_words(lost: str) -> str:
    """Name each character that one translation lost, as a terminal may not show it."""
    return ", ".join(map(_in_words, dict.fromkeys(lost)))


def warning_of_losses(losses: Mapping[str, str]) -> str:
    """Say what to check and what to do. `losses` has the `loss_in_words` of each place."""
    places = defaultdict(list)
    for place, loss in losses.items():
        places[loss].append(place)
    named = [f"{loss} in {_first_few(where, ', ')}" for loss, where in places.items()]
    return (
        f"{len(losses):,} translation(s) lost a character: {_first_few(named, '; ')}. "
        "Check their spelling and signs. A model learns a character by fine-tuning on text "
        "that has it."
    )


def losses_in_words(lost: Mapping[str, str]) -> str:
    """The same warning, from the characters that each place lost."""
    return warning_of_losses({place: loss_in_words(signs) for place, signs in lost.items()})


def _in_words(character: str) -> str:
    if character == UNWRITABLE:
        return "a letter that the model needed and cannot write"
    name = unicodedata.name(character, "").lower() or f"U+{ord(character):04X}"
    return f"{character} ({name})"


def _first_few(items: Sequence[str], separator: str) -> str:
    named, others = separator.join(items[:_MOST_NAMED]), len(items) - _MOST_NAMED
    return f"{named} and {others:,} more" if others > 0 else named
