"""Where a source that is too long is cut, to be translated in parts."""

from collections.abc import Iterator

from mtadapt.encoding.subwords.subwords import Subwords
from mtadapt.models.limits import MOST_SOURCE_PIECES

# From the best place to cut after, to the worst.
_PAUSES = (tuple(".!?。！？"), tuple(";:；："), tuple(",，、"))
# A part that is shorter than this share of the whole would lack context.
_LEAST_SHARE = 0.2


def at_pauses(ids: list[int], longest: int, subwords: Subwords) -> Iterator[list[int]]:
    """In two at the strongest pause near the middle, and so on. Without a pause it stays whole."""
    margin, symbols = max(int(_LEAST_SHARE * len(ids)), 1), subwords.symbols
    starts = range(margin, len(ids) - margin + 1) if len(ids) > longest else ()
    for marks in _PAUSES:
        places = [
            place
            for place in starts
            if symbols[ids[place - 1]].endswith(marks)
            if subwords.is_word_boundary(ids[place - 1], ids[place])
            or not symbols[ids[place - 1]][-1].isascii()
        ]
        if places:
            middle = min(places, key=lambda place: abs(2 * place - len(ids)))
            yield from at_pauses(ids[:middle], longest, subwords)
            yield from at_pauses(ids[middle:], longest, subwords)
            return
    yield ids


def between_words(ids: list[int], subwords: Subwords) -> Iterator[list[int]]:
    """Into parts that any model can take."""
    start = 0
    while len(ids) - start > MOST_SOURCE_PIECES:
        limit = start + MOST_SOURCE_PIECES
        is_boundary = subwords.is_word_boundary
        word_starts = (i for i in range(limit, start, -1) if is_boundary(ids[i - 1], ids[i]))
        end = next(word_starts, limit)
        yield ids[start:end]
        start = end
    if ids:
        yield ids[start:]
