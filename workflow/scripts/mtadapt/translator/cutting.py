"""Where a source that is too long is cut, to be translated in parts."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, product

from mtadapt.encoding.subwords.pretrained import SPACE_MARK
from mtadapt.encoding.subwords.subwords import Subwords

# From the best place to cut after, to the worst.
_PAUSES = (tuple(".!?。！？"), tuple(";:；："), tuple(",，、"))
CLOSING_QUOTES = "\"'”’»"
# A part that is shorter than this share of the whole would lack context.
_LEAST_SHARE = 0.2
# A model that fails on fewer pieces than this has not failed for their number.
_LEAST_TO_HALVE = 16


def at_pauses(
    ids: list[int], longest: int, subwords: Subwords, is_part: bool = False
) -> Iterator[list[int]]:
    """In two at the strongest pause near the middle, and so on. Without a pause it stays whole.

    A short part is still cut between sentences, as a model may skip from one into the next.
    """
    middle = None
    if len(ids) > longest:
        middle = _middlemost(_pauses(ids, subwords), ids)
    elif is_part:
        middle = _middlemost(_pauses(ids, subwords, _PAUSES[:1]), ids)
    if middle:
        yield from at_pauses(ids[:middle], longest, subwords, is_part=True)
        yield from at_pauses(ids[middle:], longest, subwords, is_part=True)
    else:
        yield ids


def in_halves(ids: list[int], subwords: Subwords) -> list[list[int]]:
    """At a pause, or else between two words. Nothing for a source that cannot be cut."""
    if len(ids) < _LEAST_TO_HALVE:
        return []
    middle = _middlemost(_pauses(ids, subwords) or _word_starts(ids, subwords), ids)
    return [ids[:middle], ids[middle:]] if middle else []


def between_words(ids: list[int], longest: int, subwords: Subwords) -> Iterator[list[int]]:
    """Into parts of at most `longest` pieces."""
    start = 0
    while len(ids) - start > longest:
        limit = start + longest
        is_boundary = subwords.is_word_boundary
        word_starts = (i for i in range(limit, start, -1) if is_boundary(ids[i - 1], ids[i]))
        end = next(word_starts, limit)
        yield ids[start:end]
        start = end
    if ids:
        yield ids[start:]


def _pauses(
    ids: list[int], subwords: Subwords, kinds: Sequence[tuple[str, ...]] = _PAUSES
) -> list[int]:
    """The places after the strongest kind of pause, which is outside brackets if any is."""
    texts = [subwords.symbols[id_].lstrip(SPACE_MARK) for id_ in ids]
    depths = list(accumulate(map(_brackets_opened, texts)))
    marks = {}
    for place in _inner_places(ids):
        before = "".join(texts[:place][-3:])
        ahead = "".join(subwords.symbols[id_] for id_ in ids[place : place + 3])
        after = ahead.lstrip(SPACE_MARK)
        is_spaced = subwords.is_word_boundary(ids[place - 1], ids[place])
        marks[place] = _mark_between(before, after, is_spaced)
    outside = [place for place in marks if depths[place - 1] <= 0]
    for candidates, kind in product((outside, marks), kinds):
        pauses = [place for place in candidates if marks[place] in kind]
        if pauses:
            return pauses
    return []


def _mark_between(before: str, after: str, is_spaced: bool) -> str:
    """The character that ends `before`, if it could be a pause."""
    mark = before.rstrip(CLOSING_QUOTES)[-1:]
    # As in `H. pylori` and `vs. 7`. But a name such as `mRNA` may open a sentence.
    is_small_word = after[:1].islower() and not after[1:2].isupper()
    if mark == "." and (is_small_word or after[:1].isdigit()):
        return ""
    if is_spaced or not mark.isascii():
        return mark
    # As in `72 hours.Antibiotics are`.
    lacks_its_space = before[-3:].islower() and before[-1] == "." and after[:3].istitle()
    return mark if lacks_its_space else ""


def _word_starts(ids: list[int], subwords: Subwords) -> list[int]:
    """But for those after a digit, as a number may go on or have a unit."""
    return [
        place
        for place in _inner_places(ids)
        if subwords.is_word_boundary(ids[place - 1], ids[place])
        if not subwords.symbols[ids[place - 1]][-1].isdigit()
    ]


def _inner_places(ids: list[int]) -> range:
    margin = max(int(_LEAST_SHARE * len(ids)), 1)
    return range(margin, len(ids) - margin + 1)


def _middlemost(places: list[int], ids: list[int]) -> int | None:
    return min(places, key=lambda place: abs(2 * place - len(ids)), default=None)


def _brackets_opened(text: str) -> int:
    return sum(map(text.count, "([（")) - sum(map(text.count, ")]）"))
