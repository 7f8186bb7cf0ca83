"""Access keys, as in `_File` and `E&xit`. The mark is taken out, and put into the translation."""

from collections.abc import Iterable, Iterator
from functools import partial

import regex

from mtadapt.documents.syntax import names
from mtadapt.documents.syntax.scanning import TAG, Claim, Scan, escape
from mtadapt.languages import UNSPACED
from mtadapt.translator.markup.inline import Code, Pieces, Role

_MOST_CHARACTERS, _MOST_WORDS, _FEW_WORDS, _LEAST_LABELS = 200, 10, 4, 3
_MARKED = {
    mark: regex.compile(
        rf"(?P<appended> ?\({mark}(?P<key>[A-Za-z0-9])\))"
        rf"|(?<![\w&/\\.:=-])(?P<left>\p{{L}}*+)(?P<mark>{mark})"
        r"(?P<right>(?P<key>[\p{L}\d])[\p{L}\d]*+)(?![\w(=]|[./]\p{Ll})"
    )
    for mark in "&_"
}
_DOUBLED = {mark: regex.compile(mark * 2) for mark in "&_"}
_CLEAR_LABEL = regex.compile(
    r"(?:\p{Lu}[\p{L} ]{0,40} )?_\p{Lu}\p{Ll}[\p{L} ]{0,40}(?:…|\.\.\.|:)?"
)
_SENTENCE_END = regex.compile(r"(?<!\.)\.\s*$|\n")
_LETTER = regex.compile(rf"(?!{UNSPACED}|\p{{Hangul}})[\p{{L}}\d]")
_END = regex.compile(r"[\s:：.…?？]*$", regex.REVERSE)


def of_catalogue(sources: Iterable[str]) -> frozenset[str]:
    """What to add to the syntax of each message of a file that has these."""
    labels = sum(bool(_CLEAR_LABEL.fullmatch(source)) for source in sources)
    return frozenset([names.ACCESS_KEYS] if labels >= _LEAST_LABELS else [])


def read(scan: Scan) -> None:
    if len(scan.text) > _MOST_CHARACTERS:
        return
    for mark, pattern in _MARKED.items():
        text = scan.text.replace(mark * 2, TAG * 2)
        found = list(pattern.finditer(text))
        # `Cut & _Paste` has a key, and `_emphasis_` has none.
        if len(found) != 1 or (mark == "_" and text.count(mark) > 1):
            continue
        if found[0]["appended"] or _is_key(found[0], scan.declares(names.ACCESS_KEYS)):
            scan.claim(
                [Claim.over(found[0].span("appended" if found[0]["appended"] else "mark"), "")]
            )
            scan.claim(escape(doubled, mark) for doubled in _DOUBLED[mark].finditer(scan.text))
            scan.escapes[mark] = mark * 2
            scan.finishes.append(partial(_with_key, mark, found[0]["key"]))
            return


def _is_key(found: regex.Match, has_keys: bool) -> bool:
    """Tell `Pre_ferences` from `max_size`, and `E&xit` from `R&D`."""
    text, left, right = found.string.strip(TAG + " "), found["left"], found["right"]
    words = len(text.split())
    is_label = words <= _MOST_WORDS and not _SENTENCE_END.search(text)
    is_quoted = found.string[: found.start()].endswith(tuple("\"'`“‘"))
    if is_quoted or (left and not (right.islower() and (left.islower() or left.istitle()))):
        return False
    if found["mark"] == "&":
        return is_label or (not left and words <= _MOST_WORDS)
    if not left and right.istitle():
        return words <= _MOST_WORDS
    if not is_label or has_keys:
        return is_label
    if not left:
        return text[0].isupper() or (right.isupper() and words == 1)
    if left.istitle():
        return words <= _FEW_WORDS or found.start() > 0
    is_unlike_a_name = min(len(left), len(right)) == 1 and right != "t"
    is_prompt = text.endswith((":", "…", "..."))
    return words <= _FEW_WORDS and text[0].isupper() and (is_unlike_a_name or is_prompt)


def _with_key(mark: str, key: str, pieces: Pieces) -> Pieces:
    """Where no letter can be typed as it stands, the key follows in brackets, as in `打开(_O)`."""
    best = min(_places(key, pieces), default=None)
    if best:
        *_, number, offset = best
        spelling = mark
    else:
        texts = [number for number, piece in enumerate(pieces) if isinstance(piece, str)]
        pieces = pieces if texts else ["", *pieces]
        number = max(texts, default=0)
        offset = _END.match(pieces[number]).start()
        spelling = f"({mark}{key.upper()})"
    text, code = str(pieces[number]), Code(Role.POINT, text=spelling, is_text=True)
    return [*pieces[:number], text[:offset], code, text[offset:], *pieces[number + 1 :]]


def _places(key: str, pieces: Pieces) -> Iterator[tuple[bool, bool, bool, int, int]]:
    """The source's letter is best, as it is unique in its menu. Next is an unaccented one."""
    for number, piece in enumerate(pieces):
        if isinstance(piece, Code):
            continue
        is_unspaced = bool(regex.search(rf"{UNSPACED}|\p{{Hangul}}", piece))
        for letter in _LETTER.finditer(piece):
            is_other = letter[0].lower() != key.lower()
            is_inner = piece[: letter.start()][-1:].isalnum()
            if not (is_other and is_unspaced):
                yield is_other, not letter[0].isascii(), is_inner, number, letter.start()
