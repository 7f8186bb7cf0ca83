"""Inline reStructuredText, as in Sphinx's catalogues. docutils gives no positions within a line."""

import regex

from mtadapt.documents.syntax import endings, names
from mtadapt.documents.syntax.scanning import Scan
from mtadapt.translator.markup.inline import Code, Pieces, Role, read_aloud

_LITERAL = regex.compile(r"(?<![\w`])``(?=\S)(?:[^`]|`(?!`))++(?<=\S)``(?![\w`])")
_ROLE = r"(?<!\w):[\w.+-]{1,40}(?::[\w.+-]{1,40})?:"
_TITLE, _TARGET = r"[^`<\s](?:[^`<\s]|\s(?!<))*+", r"\s<[^`<>]++>`"
_PAIRS = regex.compile(
    rf"(?P<opens>{_ROLE}`){_TITLE}(?P<closes>{_TARGET})"
    rf"|(?<![\w`])(?P<opens>`){_TITLE}(?P<closes>{_TARGET}__?)"
    r"|(?P<opens>:(?:guilabel|menuselection|dfn|emphasis|strong):`)[^`]++(?P<closes>`)"
)
_REFERENCE = regex.compile(
    rf"{_ROLE}`[^`]++`(?!\w)|(?<![\w`])`(?=\S)[^`]++`__?(?!\w)|\[(?:\d{{1,4}}|#[\w-]{{0,40}}|\*)\]_"
)
_DECLARED = regex.compile(
    r"(?<!\w)\|(?=\S)[^|]{1,80}(?<=\S)\|_{0,2}|\[[\w.-]{1,40}\]_|(?<![\w-])[^\W_][\w-]*+(?<=_)|\\."
)
_BEFORE_A_BLOCK = regex.compile(r"::(?<=[^:]::)\Z")
_MARKUP = tuple("`*|:")


def read(scan: Scan) -> None:
    before = len(scan.claims)
    scan.claim_all(_LITERAL)
    scan.claim_pairs(_PAIRS, "reference")
    scan.claim_all(_REFERENCE)
    if scan.declares(names.RESTRUCTURED_TEXT):
        scan.claim_all(_DECLARED)
    if scan.declares(names.RESTRUCTURED_TEXT) or len(scan.claims) > before:
        scan.finishes.append(_parted_from_words)
    endings.claim(scan, _BEFORE_A_BLOCK)


def _parted_from_words(pieces: Pieces) -> Pieces:
    """Markup counts only at a word's edge, which an escaped space makes without showing."""
    result: Pieces = []
    for position, piece in enumerate(pieces):
        if isinstance(piece, str) or not _is_markup(piece):
            result.append(piece)
            continue
        before = read_aloud(pieces[max(position - 1, 0) : position])[-1:]
        after = read_aloud(pieces[position + 1 : position + 2])[:1]
        result += ["\\ "] if before.isalnum() and piece.role is not Role.CLOSES else []
        result.append(piece)
        result += ["\\ "] if after.isalnum() and piece.role is not Role.OPENS else []
    return result


def _is_markup(code: Code) -> bool:
    return code.role is not Role.POINT and (code.text.startswith(_MARKUP) or "`" in code.text)
