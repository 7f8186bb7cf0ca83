"""Finding words of a source that nothing in its translation answers, by asking the model.

If a translation is as likely without some words of its source, it does not translate them. Each
such question costs a fifth of a search. So it is only put for a translation that is on the short
side, and only about words that have no look-alike in it.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from mtadapt.encoding.framing import Framing, Pair
from mtadapt.languages import standard
from mtadapt.models.limits import MOST_SOURCE_PIECES
from mtadapt.models.search import Engine
from mtadapt.translator.copies import stop_words
from mtadapt.translator.omissions import length_of
from mtadapt.words import WORD_NUMBER_OR_MARK

_Span = tuple[int, int]

# How long a translation from English is. Measured on abstracts for fr, de and zh, and estimated
# from Debian's catalogues for the others. Any other language counts as 1.
_LENGTHS = {
    **dict.fromkeys(("fr", "ja"), 1.16),
    **dict.fromkeys(("ca", "de", "el", "es", "it"), 1.1),
    **dict.fromkeys(("bg", "eu", "gl", "hu", "nl", "pl", "pt", "ro", "ru"), 1.05),
    **dict.fromkeys(("ar", "ko", "zh"), 0.75),
}
# These were chosen on Medline 19 and on PostgreSQL's dev set.
_DOUBTED_UNDER_SHARE, _CHARACTERS_OF_SLACK = 0.97, 3
_MOST_NATS_LOST = 2.0
# A span has an eighth of its source's characters, within these bounds.
_SPAN_SHARE, _SHORTEST_SPAN, _LONGEST_SPAN = 1 / 8, 4, 12
# A terse translation rightly has no word for `sure that you`.
_SHORTEST_OF_STOP_WORDS = 8
_MOST_SPANS, _LETTERS_OF_A_STEM = 12, 4
# For each piece. A model that finds the translation less likely than this cannot judge it.
_LEAST_LOG_PROBABILITY = -3.0


class Claim(NamedTuple):
    """A text that should translate the whole of a source."""

    source: str
    translation: str
    tags: list[int]


def words_left_out(claims: Sequence[Claim], engine: Engine, framing: Framing) -> list[str]:
    """Return for each claim some words of its source that are not translated, or nothing."""
    questions = {}
    for number, claim in enumerate(claims):
        spans = _doubted_spans(claim, framing.langs)
        if spans and (pairs := _pairs(claim, spans, framing)):
            questions[number] = spans, pairs
    asked = [pair for _, pairs in questions.values() for pair in pairs]
    scores, found = iter(engine.piece_scores(asked) if asked else ()), [""] * len(claims)
    for number, (spans, pairs) in questions.items():
        whole, *without = islice(scores, len(pairs))
        losses = [float(whole.sum() - other.sum()) for other in without]
        loss, (start, end) = min(zip(losses, spans, strict=True))
        if loss < _MOST_NATS_LOST and whole.mean() > _LEAST_LOG_PROBABILITY:
            found[number] = claims[number].source[start:end]
    return found


def _doubted_spans(claim: Claim, langs: Sequence[str]) -> list[_Span]:
    source_length, target_length = (_LENGTHS.get(standard(lang), 1.0) for lang in langs)
    usual = length_of(claim.source) * target_length / source_length
    if not 0 < length_of(claim.translation) < _DOUBTED_UNDER_SHARE * usual - _CHARACTERS_OF_SLACK:
        return []
    spans = list(_spans_without_look_alikes(claim, langs[0]))
    return spans[:: -(-len(spans) // _MOST_SPANS) or 1]


def _spans_without_look_alikes(claim: Claim, lang: str) -> Iterator[_Span]:
    """Each overlaps the last by half at most. The commonest words count for half their length."""
    words = [word for word in WORD_NUMBER_OR_MARK.finditer(claim.source) if word[0][0].isalnum()]
    stems = [_stem(word[0]) for word in words]
    unmatched = Counter(stems) - Counter(map(_stem, WORD_NUMBER_OR_MARK.findall(claim.translation)))
    wanted = min(max(_SPAN_SHARE * length_of(claim.source), _SHORTEST_SPAN), _LONGEST_SPAN)
    last_start = last_end = 0
    for first, opening in enumerate(words):
        length, is_common = 0.0, True
        for place in range(first, len(words)):
            if not unmatched[stems[place]]:
                break
            word = words[place]
            is_stop_word = word[0].lower() in stop_words(lang)
            length += length_of(word[0]) / (2 if is_stop_word else 1)
            is_common &= is_stop_word
            if length >= (max(wanted, _SHORTEST_OF_STOP_WORDS) if is_common else wanted):
                is_new = 2 * opening.start() >= last_start + last_end and word.end() > last_end
                if is_new and place - first + 1 < len(words):
                    last_start, last_end = opening.start(), word.end()
                    yield last_start, last_end
                break


def _stem(word: str) -> str:
    letters = filter(str.isalnum, unicodedata.normalize("NFKD", word.casefold()))
    return "".join(letters)[:_LETTERS_OF_A_STEM]


def _pairs(claim: Claim, spans: list[_Span], framing: Framing) -> list[Pair]:
    """The translation after its whole source, and then after the source without each span."""
    source = claim.source
    shortened = [" ".join(f"{source[:start]} {source[end:]}".split()) for start, end in spans]
    sources, (target,) = (
        framing.encode([source, *shortened]),
        framing.encode([claim.translation], 1),
    )
    if max(len(sources[0]), len(target)) > MOST_SOURCE_PIECES:
        return []
    return [Pair(claim.tags + ids, target) for ids in sources]
