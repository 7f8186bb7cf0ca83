"""SubRip subtitles. Each cue keeps its number, its times, its styles and its speakers' dashes.

A sentence that runs across cues is translated whole, and then shared out over them.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

import regex

from mtadapt.documents.formats.names import Document
from mtadapt.documents.formats.slots import Slot, filled, has_words
from mtadapt.documents.formats.srt_lines import shared_out, wrapped
from mtadapt.documents.outcomes import Translate
from mtadapt.formats.subtitles import Cue, cues_of
from mtadapt.formats.text import require_line_feeds
from mtadapt.languages import space_between_sentences
from mtadapt.translator.markup.inline import (
    Code,
    Pieces,
    Role,
    merged,
    partners,
    read_aloud,
    written,
)

MOST_CUES = 6
"""Of one sentence. Captions without punctuation would otherwise be a single one."""
MOST_PAUSE, MOST_PAUSE_BEFORE_A_CAPITAL = 3.0, 1.0
"""In seconds, within a sentence."""
_TAG = r"</?[A-Za-z][^<>\n]*>|\{\\[^{}\n]*\}"
_PART = re.compile(rf"({_TAG}|\r?\n)")
_NEW_TURN = regex.compile(r"[-‐–—♪♫#\[(]|>>|\p{Lu}[\p{Lu}\d .]+:")
_ENDED_TURN = ("]", ")", "♪", "♫")
_OPENING = re.compile(rf"(?>(?:{_TAG}|[\s♪♫#‐–—…]|-(?!\d)|>>|\.\.\.)*)")
_CLOSING = regex.compile(rf"(?r)(?:{_TAG}|[\s♪♫])*")
_STOP = regex.compile(r"""(?r)[\p{Sentence_Terminal}…][\s"'\p{Pe}\p{Pf}]*\Z""")
_DOTS = ("...", "…")


class _Turn(NamedTuple):
    """What one speaker says in one cue, without the dash and the styles around it."""

    cue: Cue
    start: int
    end: int
    pieces: Pieces
    line_ends: list[str]
    """With any style that each line closes and opens again."""
    opening: str
    closing: str

    @property
    def text(self) -> str:
        return read_aloud(self.pieces)


def translate(document: Document, translate: Translate) -> bytes:
    text = document.text()
    require_line_feeds(text, document.name)
    turns = [turn for turn in _turns(text, document.name) if turn.text.strip()]
    space = space_between_sentences(document.langs[0])
    slots = [_slot(sentence, text, space) for sentence in _sentences(turns)]
    return filled(text, slots, translate).encode()


def _turns(text: str, name: str) -> Iterator[_Turn]:
    lines = list(re.finditer(r"^[^\r\n]*", text, re.MULTILINE))
    cues = cues_of([line[0].removeprefix("\ufeff") for line in lines], "srt", name)
    for cue in filter(attrgetter("text"), cues):
        said = lines[cue.line : cue.line + cue.text.count("\n") + 1]
        start = said[0].start()
        for line, following in pairwise(said):
            if _starts_a_turn(_bare(line[0]), _bare(following[0])):
                yield _turn(cue, text, start, line.end())
                start = following.start()
        yield _turn(cue, text, start, said[-1].end())


def _bare(line: str) -> str:
    return _PART.sub("", line).strip()


def _starts_a_turn(before: str, line: str) -> bool:
    return not before or not line or before.endswith(_ENDED_TURN) or bool(_NEW_TURN.match(line))


def _turn(cue: Cue, text: str, start: int, end: int) -> _Turn:
    whole = text[start:end]
    opening, closing = _margins(whole)
    body = whole[len(opening) : len(whole) - len(closing)]
    # Each line may close the styles of the whole turn, and the next open them again.
    closed, opened = ("".join(re.findall(_TAG, margin)) for margin in (closing, opening))
    opened = re.sub(r"\{[^{}]*\}", "", opened)
    line_end = re.compile(rf"({re.escape(closed)}\r?\n{re.escape(opened)}|\r?\n)")
    parts = line_end.split(body)
    pieces = merged(map(_piece, _PART.split(" ".join(line.strip() for line in parts[::2]))))
    return _Turn(
        cue, start + len(opening), end - len(closing), pieces, parts[1::2], opening, closing
    )


def _margins(turn: str) -> tuple[str, str]:
    """A style of only the first or the last words is left in the text, to follow its words."""
    first = _OPENING.match(turn)
    assert first
    last = _CLOSING.match(turn, first.end())
    assert last
    start, end = first.end(), last.start()
    tags = {found: _piece(found[0]) for found in re.finditer(_TAG, turn)}
    places = {code: found for found, code in tags.items() if isinstance(code, Code)}
    for opens, closes in partners(list(places)).items():
        before, after = places[opens], places[closes]
        ends_a_line = turn.startswith(("\r", "\n"), after.end())
        starts_a_line = turn.endswith("\n", 0, before.start())
        if before.start() < start < after.start() < end and not (
            ends_a_line and turn[after.end() :].lstrip().startswith(before[0])
        ):
            start = before.start()
        if start <= before.start() < end < after.end() and not (
            starts_a_line and turn[: before.start()].rstrip().endswith(after[0])
        ):
            end = after.end()
    if re.fullmatch(r"\[[^\[\]]+\]|\([^()]+\)", turn[start:end]):
        start, end = start + 1, end - 1
    return turn[:start], turn[end:]


def _piece(part: str) -> str | Code:
    if not re.fullmatch(_TAG, part):
        return part
    if tag := re.match(r"<(/?)(\w+)", part):
        return Code(Role.CLOSES if tag[1] else Role.OPENS, part, tag[2].lower())
    return Code(Role.POINT, part)


def _sentences(turns: Sequence[_Turn]) -> Iterator[list[_Turn]]:
    is_punctuated = 3 * sum(bool(_STOP.search(turn.text)) for turn in turns) >= len(turns)
    sentence: list[_Turn] = []
    for turn in turns:
        if len(sentence) == MOST_CUES or (
            sentence and not _runs_on(sentence[-1], turn, is_punctuated)
        ):
            yield sentence
            sentence = []
        sentence.append(turn)
    if sentence:
        yield sentence


def _runs_on(turn: _Turn, following: _Turn, is_punctuated: bool) -> bool:
    before, after = _bare(turn.text + turn.closing), _bare(following.opening + following.text)
    pause = following.cue.start - turn.cue.end
    if turn.cue is following.cue or pause > MOST_PAUSE or _starts_a_turn(before, after):
        return False
    if not has_words(turn.pieces) or not has_words(following.pieces):
        return False
    if before.endswith(_DOTS):
        return after.startswith(_DOTS) or after[0].islower()
    if _STOP.search(before):
        return False
    if after[0].islower() or before.endswith((",", "，", "、", "،")):
        return True
    # A title has no stop either, but its last word has a capital.
    is_title = before.split()[-1][0].isupper() and not after.isupper()
    return is_punctuated and not is_title and pause <= MOST_PAUSE_BEFORE_A_CAPITAL


def _slot(turns: Sequence[_Turn], text: str, space: str) -> Slot:
    """The model's alignment puts a code where each cue ends, as it would any other."""
    pieces: Pieces = []
    ends, between = [], []
    for turn, following in pairwise(turns):
        *said, last = turn.pieces
        dots = ""
        if isinstance(last, str):
            dots = next(filter(last.endswith, _DOTS), "")
            last = last.removesuffix(dots)
        ends.append(Code(Role.POINT))
        pieces += [*said, last, ends[-1], space]
        between.append(dots + text[turn.end : following.start])
    pieces = merged([*pieces, *turns[-1].pieces])

    def spell(new: Pieces) -> str:
        shares = zip(turns, shared_out(new, ends), [*between, ""], strict=True)
        return "".join(
            written(wrapped(share, turn.line_ends), _as_text) + after
            for turn, share, after in shares
        )

    return Slot(turns[0].start, turns[-1].end, pieces, turns[0].cue.line + 1, spell)


def _as_text(text: str) -> str:
    """SRT has no escapes, so a space keeps text from reading as a tag or as times."""
    return re.sub(r"<(?=[/A-Za-z])|\{(?=\\)|--(?=>)", r"\g<0> ", text.replace("\n", " "))
