"""Getting a sentence's placeholders through a model, each exactly once.

The model first sees a short placeholder as it is, which suits one that was trained on such text,
and a count as a number, so that its noun agrees. If one is lost, it sees names in their places, and
then numbers. What is still missing is put where the word alignment says.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from mtadapt.translator.markup.placeholders import Placeholder
from mtadapt.translator.markup.sentences import MARK, Sentence
from mtadapt.translator.markup.word_alignment import Alignment

LONGEST_SHOWN = 24
_SOME_COUNTS = range(17, 100)
"""A model spells out smaller ones."""
_MOST_COUNTS = 2
"""A line of statistics has more, and is translated better with its placeholders."""
_BEFORE_A_WORD = re.compile(rf"({MARK.pattern}) [^\W\d_]")
_NUMBER = r"\d+(?:[.,]\d+)*"
_NO_PERCENTAGE = re.compile(rf"(?P<percentage>(?:\d|{MARK.pattern})\s?%)|%")
Spellings = dict[str, str]
"""What the model sees for each mark, or for each number with the mark of its superscript."""


class Restored(NamedTuple):
    text: str
    """With marks, and without any placeholder that the model made up."""
    missing: Sequence[str] = ()
    faults: int = 0
    is_reordered: bool = False


def spellings_to_try(sentence: Sentence, is_prompted: bool = False) -> list[Spellings]:
    """A language model knows placeholders, and each of its tries costs more, so it gets two."""
    if not sentence.words:
        return [{}]
    keys = _keys(sentence)
    names, numbers = _unused(keys, sentence, "X{}", 1), _unused(keys, sentence, "{}", 7301)
    as_they_are = {key: _as_it_is(key, sentence) or names[key] for key in keys}
    counts = _counts(sentence, keys)
    tries = [as_they_are | counts, names | counts, as_they_are, names, numbers]
    if is_prompted:
        stated = {mark for mark, code in _placeholders(sentence) if code.count is not None}
        of_plurals = {mark: counts[mark] for mark in counts if mark in stated}
        tries = [as_they_are | of_plurals, names | of_plurals]
    return [spellings for n, spellings in enumerate(tries) if spellings not in tries[:n]]


def spelt(text: str, spellings: Spellings) -> str:
    if not spellings:
        return text
    return re.sub("|".join(map(re.escape, spellings)), lambda key: spellings[key[0]], text)


def restored(sentence: Sentence, translation: str, spellings: Spellings) -> Restored:
    text, waiting, faults = MARK.sub("", translation), defaultdict(list), 0
    if not spellings:
        return Restored(text)
    for mark, spelling in spellings.items():
        waiting[spelling].append(mark)

    def as_mark(found: re.Match[str]) -> str:
        nonlocal faults
        faults += not waiting[found[0]]
        return waiting[found[0]].pop(0) if waiting[found[0]] else ""

    longest_first = sorted(filter(None, waiting), key=len, reverse=True)
    pattern = "|".join(_whole(spelling, sentence, spellings) for spelling in longest_first)
    if pattern:
        text = re.sub(pattern, as_mark, text)
        cleaned = _without_debris(text, sentence)
        faults += cleaned != text
        text = re.sub(" {2,}", " ", cleaned).strip() if faults else cleaned
    missing = [mark for marks in waiting.values() for mark in marks]
    is_reordered = in_order(sentence, text) != text
    return Restored(text, missing, faults + len(missing) + is_reordered, is_reordered)


def in_order(sentence: Sentence, text: str) -> str:
    """Placeholders such as `%s` and `%d` take their arguments in turn, whatever the grammar."""
    bound = [m for m, code in _placeholders(sentence) if code.takes_next_argument and m in text]
    if len(bound) < 2:
        return text
    return text.translate(dict(zip(map(ord, sorted(bound, key=text.index)), bound, strict=True)))


def with_missing(alignment: Alignment, missing: Sequence[str]) -> str:
    source, text, first = alignment.source, alignment.target, 0
    pieces, done = [], 0
    for key in sorted(missing, key=source.index):
        first = alignment.best_gap(
            source.index(key), (first, len(alignment.words)), at_a_space=True
        )
        end = alignment.characters((first, first))[1]
        pieces += [text[done:end], " ", key, "" if end else " "]
        done = end
    return re.sub(" {2,}", " ", "".join([*pieces, text[done:]])).strip()


def _without_debris(text: str, sentence: Sentence) -> str:
    """In a format string, a program would read a stray sign as the start of one more placeholder.

    A percent sign after a number is no debris, and neither is any sign in other text.
    """
    kinds = dict.fromkeys(code.kin for _, code in _placeholders(sentence) if code.kin)
    signs = {code.text[:1] for _, code in _placeholders(sentence)}
    if not kinds:
        return text
    for kin in kinds:
        text = kin.sub(lambda found: found[0] if found[0] in sentence.text else "", text)
    if "%" in signs and "%" not in sentence.text:
        text = _NO_PERCENTAGE.sub(lambda found: found["percentage"] or "", text)
    return text.translate({ord(brace): None for brace in "{}" if brace not in sentence.text})


def _placeholders(sentence: Sentence) -> list[tuple[str, Placeholder]]:
    return [(mark, code) for mark, code in sentence.words.items() if isinstance(code, Placeholder)]


def _counts(sentence: Sentence, keys: list[str]) -> Spellings:
    """A number for each placeholder that counts something, unlike any other in the sentence."""
    before_words, seen = _BEFORE_A_WORD.findall(sentence.text), sentence.spelt(sentence.text)
    taken, counts = set(re.findall(r"(?<![%{\d])\d+", seen)), {}
    numbers = {m: code for m, code in _placeholders(sentence) if code.is_number and m in keys}
    likely = numbers.keys() & before_words
    for mark, code in numbers.items():
        if code.count is not None or (mark in likely and len(likely) <= _MOST_COUNTS):
            wanted = _SOME_COUNTS if code.count is None else [code.count]
            if number := next((str(n) for n in wanted if str(n) not in taken), None):
                counts[mark] = number
                taken.add(number)
    return counts


def _keys(sentence: Sentence) -> list[str]:
    """Each mark by itself, but a superscript's with its numbers and any other superscripts."""
    raised = "".join(mark for mark, code in sentence.words.items() if code.stands_for)
    if not raised:
        return list(sentence.words)
    joined = rf"(?:(?<!\d){_NUMBER}[.,]?)?(?:[{raised}](?:{_NUMBER})?)+"
    return re.findall(f"{joined}|{MARK.pattern}", sentence.text)


def _as_it_is(key: str, sentence: Sentence) -> str:
    """A short placeholder, or a superscript's number if it cannot be mistaken for another."""
    code = sentence.words.get(key)
    if code:
        return code.text if code.is_text and len(code.text) <= LONGEST_SHOWN else ""
    numbers = list(filter(None, MARK.split(key)))
    is_clear = len(numbers) == 1 and sentence.spelt(sentence.text).count(numbers[0]) == 1
    return numbers[0] if is_clear else ""


def _unused(keys: list[str], sentence: Sentence, form: str, first: int) -> Spellings:
    candidates = map(form.format, range(first, first + len(sentence.text) + len(keys)))
    free = (stand_in for stand_in in candidates if stand_in not in sentence.text)
    return dict(zip(keys, free, strict=False))


def _whole(spelling: str, sentence: Sentence, spellings: Spellings) -> str:
    """A pattern that does not find `X1` in `X12`, unless the source has such neighbours."""
    source, pattern = spelt(sentence.text, spellings), re.escape(spelling)
    before = r"(?<![A-Za-z0-9])" if spelling[0].isalnum() or spelling[0] == "-" else ""
    after = r"(?![A-Za-z0-9])" if spelling[-1].isalnum() else ""
    alone = before + pattern + after
    is_glued = len(re.findall(alone, source)) < list(spellings.values()).count(spelling)
    return pattern if is_glued else alone
