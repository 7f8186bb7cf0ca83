"""Giving the model's text the quotes, apostrophes and spaces that a team writes."""

from dataclasses import replace
from functools import partial

import regex

from mtadapt.corpora.typography import MOST_LINES_COUNTED, SIGN, SPACES, Typography
from mtadapt.translator.markup.inline import Piece
from mtadapt.translator.markup.sentences import MARK, Sentence
from mtadapt.translator.memory import Memory
from mtadapt.translator.translator import Translator

# An option, a keyword or an equals sign takes a string, whose quotes a program reads.
_TAKES_A_STRING = regex.compile(r"--?\w[\w-]*|[A-Z]{2,}|\S*=")
_COMMAND = regex.compile(r"[a-z][\w.-]+")
_WORD_BEFORE = regex.compile(r"(?r)(\S{1,40}) $")


class Typesetter:
    """Follows the typography of the memories, or else of the system's training text."""

    def __init__(self, translator: Translator, memory: Memory | None) -> None:
        of_memory = Typography.of_lines(memory.targets(MOST_LINES_COUNTED) if memory else ())
        self.typography = of_memory.or_else(translator.typography)

    def typeset(self, sentence: Sentence, text: str) -> str:
        """Set the model's translation of a sentence, in which marks stand for placeholders."""
        if self.typography == Typography():
            return text
        return str(SIGN.sub(partial(self._set, sentence), text))

    def _set(self, sentence: Sentence, sign: regex.Match) -> str:
        typography, written = self.typography, str(sign[0])
        if sign["quotation"] and not _is_a_string(sentence, sign):
            return self._quotation(sentence, written, sign["quoted"], sign["inner"])
        if sign["apostrophe"]:
            return typography.apostrophe or written
        if sign["ellipsis"] and not _follows_an_argument(sentence, sign):
            ellipsis = typography.ellipsis or written.lstrip(SPACES)
            return _chosen(typography.before_ellipsis, sign["before"]) + ellipsis
        if sign["mark"] and not _is_an_operator(sentence, sign):
            is_colon = sign["mark"] == ":"
            space = typography.before_colon if is_colon else typography.before_other_marks
            return _chosen(space, sign["before"]) + written.lstrip(SPACES)
        return written

    def _quotation(self, sentence: Sentence, written: str, quoted: str, inner_space: str) -> str:
        text, quotes = quoted, self.typography.quotes
        # What was not translated is cited: a command, a name or a value.
        if quoted not in sentence.text:
            text = SIGN.sub(partial(self._set_within, sentence), quoted)
        has_those_quotes = quotes == written[0] + written[-1]
        if not quotes or (not has_those_quotes and _would_be_ambiguous(quotes, text)):
            return written.replace(quoted, text, 1)
        space = _chosen(self.typography.inside_quotes, inner_space if has_those_quotes else "")
        return f"{quotes[0]}{space}{text}{space}{quotes[1]}"

    def _set_within(self, sentence: Sentence, sign: regex.Match) -> str:
        """A quotation within another keeps its quotes, which must differ from the outer ones."""
        return str(sign[0]) if sign["quotation"] else self._set(sentence, sign)


def set_after_sentence(piece: Piece, typography: Typography) -> Piece:
    """Set a heading's colon or a label's ellipsis, which the model is not shown."""
    if isinstance(piece, str):
        return (typography.before_colon or "") + piece if piece == ":" else piece
    if piece.is_text and piece.text in ("…", "..."):
        ellipsis = typography.ellipsis or piece.text
        return replace(piece, text=(typography.before_ellipsis or "") + ellipsis)
    return piece


def _chosen(space: str | None, written: str) -> str:
    return written if space is None else space


def _would_be_ambiguous(quotes: str, quoted: str) -> bool:
    return any(quote in quoted for quote in quotes if quote not in "'’")


def _is_a_string(sentence: Sentence, sign: regex.Match) -> bool:
    """Whether the quotation was copied from the source together with the code around it."""
    if sign[0] not in sentence.text or sign[0][0] not in "\"'":
        return False
    if sign["inner"]:
        return True
    before = _WORD_BEFORE.match(sign.string, 0, sign.start())
    if not before or before[0] + sign[0] not in sentence.text:
        return False
    word = sentence.spelt(before[1])
    is_a_command = _COMMAND.fullmatch(word) and any(map(str.isalpha, sign["quoted"]))
    return bool(is_a_command or _TAKES_A_STRING.fullmatch(word))


def _follows_an_argument(sentence: Sentence, sign: regex.Match) -> bool:
    """As in `<file>...`, where the dots mean that there may be more."""
    return sentence.spelt(sign.string[sign.start() - 1]).endswith((">", "]"))


def _is_an_operator(sentence: Sentence, sign: regex.Match) -> bool:
    """As in a copy of `a ? b : c`, or of `SELECT 1;`."""
    start, end = max(sign.start() - 8, 0), sign.end() + 8
    around = sign.string[start:end]
    is_copied = around in sentence.text and not MARK.search(around)
    return is_copied and (sign["mark"] == ";" or sign[0][0] in SPACES)
