"""What counts as a leak of dev or test text into training text, for cleaning and the audit."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Generic, NamedTuple, TypeVar

from ahocorasick_rs import BytesAhoCorasick, Implementation

from mtadapt.corpora.text import letters_of
from mtadapt.languages import characters_per_word
from mtadapt.words import count_words, words_and_numbers

# Shorter ones, such as "Yes." or "Materials and methods", turn up in unrelated text.
FEWEST_WORDS_AS_A_SENTENCE = 4
FEWEST_WORDS_AS_A_PHRASE = 8
# Only this much of each sentence is searched for, which keeps the automaton small.
_OPENING_BYTES = 32
# An abbreviation ends a sentence too, which is harmless, as both texts are cut alike.
_SENTENCE_END = re.compile(r"[.!?…][\"'”’»)\]]*\s+|[。！？।؟።။។]")

Place = TypeVar("Place", bound=Hashable)


class Leak(NamedTuple, Generic[Place]):
    place: Place
    is_whole_line: bool
    """Whether the two lines are the same, and neither has more text."""


class _Sentence(NamedTuple, Generic[Place]):
    place: Place
    letters: bytes
    phrase: str | None
    """Its words, if they are enough to count as a leak in the middle of another sentence."""


def words_without_numbers(text: str, lang: str) -> int:
    return _count_without_numbers(words_and_numbers(text), lang)


def _count_without_numbers(words: list[str], lang: str) -> int:
    space = "" if characters_per_word(lang) else " "
    with_letters = [word for word in words if word.isalpha() or any(map(str.isalpha, word))]
    return count_words(space.join(with_letters), lang)


class LeakIndex(Generic[Place]):
    """Finds the dev and test lines of one language that a training line gives away.

    That is so if the lines are the same, if they share a sentence, or if a long sentence of the
    test line stands anywhere in the training line. Case, spacing and punctuation are ignored.
    """

    def __init__(self, lang: str, lines: Iterable[tuple[str, Place]]) -> None:
        """Each line comes with its place, by which the caller knows it."""
        self._lang = lang
        self._places: defaultdict[bytes, list[Place]] = defaultdict(list)
        by_opening: defaultdict[bytes, list[_Sentence[Place]]] = defaultdict(list)
        for text, place in lines:
            if letters := letters_of(text):
                self._places[letters].append(place)
            for part in dict.fromkeys([text, *_SENTENCE_END.split(text)]):
                of_part = letters if part == text else letters_of(part)
                if sentence := self._sentence(part, of_part, place):
                    by_opening[sentence.letters[:_OPENING_BYTES]].append(sentence)
        self._sentences = list(by_opening.values())
        self._openings = BytesAhoCorasick(
            list(by_opening), implementation=Implementation.ContiguousNFA
        )

    def leaks_in(self, text: str) -> list[Leak[Place]]:
        letters = letters_of(text)
        is_whole_line = dict.fromkeys(self._places.get(letters, ()), True)
        candidates = [
            sentence
            for opening, start, _ in self._openings.find_matches_as_indexes(letters, True)
            for sentence in self._sentences[opening]
            if letters.startswith(sentence.letters, start)
        ]
        if candidates:
            # Letters alone would find "line 1" in "line 12", and a short sentence in any clause.
            sentences = {letters, *map(letters_of, _SENTENCE_END.split(text))}
            phrase = self._phrase(words_and_numbers(text))
            for found in candidates:
                if found.letters in sentences or (found.phrase and found.phrase in phrase):
                    is_whole_line.setdefault(found.place, False)
        return [Leak(*leak) for leak in is_whole_line.items()]

    def _sentence(self, text: str, letters: bytes, place: Place) -> _Sentence[Place] | None:
        words = words_and_numbers(text)
        length = _count_without_numbers(words, self._lang)
        if length < FEWEST_WORDS_AS_A_SENTENCE:
            return None
        phrase = self._phrase(words) if length >= FEWEST_WORDS_AS_A_PHRASE else None
        return _Sentence(place, letters, phrase)

    def _phrase(self, words: list[str]) -> str:
        if characters_per_word(self._lang):
            return "".join(words)
        # A decimal point and a decimal comma are one.
        return f" {' '.join(words)} ".replace(",", ".")
