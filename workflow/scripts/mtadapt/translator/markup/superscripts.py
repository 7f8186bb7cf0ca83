"""Keeping an exponent, an index or a footnote's mark out of the number that it touches.

Without its tags, `10<sup>6</sup>` would read as 106. So the span becomes one code, which passes
the model by, and stays with its number. An ordinal's ending is translated, and raised again.
"""

from collections.abc import Iterable, Sequence

import regex

from mtadapt.translator.markup.inline import Code, Piece, Pieces, Role, partners, read_aloud
from mtadapt.translator.markup.word_alignment import Alignment, Range

_MOST_PIECES, _PIECES_AROUND = 12, 6
_WITHOUT_PARTNER = (Role.UNTOLD, Role.POINT)
# No word, no number's decimals, and none of the letters that end an ordinal, as in 2e and 1o.
_NO_LANGUAGE = regex.compile(r"(?!.*\p{L}{2}|[.,]|[aeoªº]$)\S.{0,19}", regex.DOTALL)
_AFTER_A_NUMBER = regex.compile(r"\d[.,]?$")
_BEFORE_THOUSANDS, _THOUSANDS = regex.compile(r"\d[.,]$"), regex.compile(r"\d{3}\b")
_AFTER_A_STOP = regex.compile(r"""\p{Sentence_Terminal}["'\p{Pe}\p{Pf}]*$""")
_BEFORE_A_SENTENCE = regex.compile(r"\s*$|\s+[^\s\d\p{Ll}]")
_ENDING = regex.compile(r"st|nd|rd|th|[eè]res?|ers?|res?|(?:i?[eè])?mes?|nde?s?|es?|[aoªº]s?|[dt]e")
_NUMBER_BEFORE = regex.compile(r"\d+|\b[IVXL]+", regex.REVERSE)
_SIGNS = set("®™©℠†‡*°")
_RAISED = str.maketrans("0123456789+-−–=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ")


def set_apart(pieces: Pieces) -> Pieces:
    """With one code for each short span that may be raised or lowered, and touches a number."""
    if not any(isinstance(piece, Code) and piece.may_be_raised for piece in pieces):
        return pieces
    # Of two such spans side by side, the second is the likelier to be raised.
    return _set_apart(_set_apart(pieces, follows_number=True), follows_number=False)


def expanded(pieces: Iterable[Piece]) -> Pieces:
    """Undo `set_apart`."""
    result: Pieces = []
    for piece in pieces:
        if isinstance(piece, Code) and piece.stands_for:
            result += expanded(piece.stands_for)
        else:
            result.append(piece)
    return result


def is_an_ending(text: str, part: Range) -> bool:
    """Whether it is an ordinal's, as in `21st`."""
    return bool(_ENDING.fullmatch(text, *part) and _NUMBER_BEFORE.match(text, 0, part[0]))


def place_of_raised(part: Range, alignment: Alignment, free: Sequence[Range]) -> Range | None:
    """The gaps around what answers an ordinal's ending or a sign such as ®, or twice one gap."""
    source, target = alignment.source, alignment.target
    text, words = source[slice(*part)], alignment.words
    numbers = [number for first, last in free for number in range(first, last)]
    if numbers and text in _SIGNS:
        found = [n for n in numbers if target[slice(*words[n])] == text]
    elif numbers and is_an_ending(source, part):
        ordinal = _NUMBER_BEFORE.match(source, 0, part[0])[0]
        found = [n for n in numbers if is_an_ending(target, words[n])]
        found = [n for n in found if _NUMBER_BEFORE.match(target, 0, words[n][0])[0] == ordinal]
    else:
        return None
    near = alignment.best_gap(part[0], (numbers[0], numbers[-1] + 1))
    nearest = min(found, key=lambda number: abs(number - near), default=None)
    return (near, near) if nearest is None else (nearest, nearest + 1)


def _set_apart(pieces: Pieces, follows_number: bool) -> Pieces:
    closing = partners([piece for piece in pieces if isinstance(piece, Code)])
    result: Pieces = []
    position = 0
    while position < len(pieces):
        span = _span_at(pieces[position : position + _MOST_PIECES], closing)
        end = position + len(span)
        before, after = result[-_PIECES_AROUND:], pieces[end : end + _PIECES_AROUND]
        code = _as_one_code(span, before, after, follows_number) if span else None
        result.append(code or pieces[position])
        position = end if code else position + 1
    return result


def _span_at(pieces: Pieces, closing: dict[Code, Code]) -> Pieces:
    """The short span that these pieces start with, if it may be raised."""
    first = pieces[0]
    if not isinstance(first, Code) or first.stands_for:
        return []
    if first.role in _WITHOUT_PARTNER:
        # XLIFF may give each of the two tags as a code by itself.
        text, last = [*pieces, "", ""][1:3]
        is_pair = isinstance(last, Code) and last.role in _WITHOUT_PARTNER and isinstance(text, str)
        is_short = is_pair and _NO_LANGUAGE.fullmatch(str(text))
        return pieces[: 3 if is_short else 1] if first.may_be_raised else []
    if first not in closing or closing[first] not in pieces:
        return []
    span = pieces[: pieces.index(closing[first]) + 1]
    codes = [piece for piece in span if isinstance(piece, Code)]
    is_whole = all(code in closing and closing[code] in codes for code in codes if _opens(code))
    is_raised = is_whole and any(code.may_be_raised for code in codes)
    return span if is_raised and _NO_LANGUAGE.fullmatch(read_aloud(span)) else []


def _as_one_code(span: Pieces, before: Pieces, after: Pieces, follows_number: bool) -> Code | None:
    text, left, right = map(read_aloud, (span, before, after))
    word = Code(Role.WORD, text=text.translate(_RAISED), stands_for=tuple(span))
    if not follows_number:
        return word if text[-1:].isdecimal() and right[:1].isdecimal() else None
    if not text:
        return word if left[-1:].isdecimal() and right[:1].isdecimal() else None
    if _BEFORE_THOUSANDS.search(left) and _THOUSANDS.match(text):
        return None
    is_footnote = _AFTER_A_STOP.search(left) and _BEFORE_A_SENTENCE.match(right)
    if is_footnote and any(map(str.isdecimal, text)):
        return Code(Role.POINT, stands_for=tuple(span))
    return word if _AFTER_A_NUMBER.search(left) else None


def _opens(code: Code) -> bool:
    return code.role is Role.OPENS
