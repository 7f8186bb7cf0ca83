"""SubRip subtitles. Each cue keeps its number, its times, its styles and its count of lines."""

import re
from collections.abc import Iterator

from mtadapt.documents.formats.names import Document
from mtadapt.documents.outcomes import Translate
from mtadapt.formats.subtitles import cues_of
from mtadapt.translator.markup.inline import Code, Passage, Piece, Role, written

# From under the times to a blank line, or to the next cue if that line was left out.
_CUE_TEXT = re.compile(
    r"^[^\n]*\d *--+>[^\n]*\n((?:(?!\d+\s*\n[^\n]*-->)[^\n]*\S[^\n]*\n?)+)", re.MULTILINE
)
_CODE = re.compile(r"(<(/?)(\w+)[^<>]*>|\{\\[^{}]*\}|[ \r]*\n)")


def translate(document: Document, translate: Translate) -> bytes:
    text = document.text()
    cues_of(text.removeprefix("\ufeff").splitlines(), "srt", document.name)
    cues, line, done, passages = list(_CUE_TEXT.finditer(text)), 1, 0, []
    for cue in cues:
        line, done = line + text.count("\n", done, cue.start(1)), cue.start(1)
        passages.append(Passage(list(_pieces(cue[1].rstrip())), f"line {line}"))
    parts, done = [], 0
    for cue, outcome in zip(cues, translate(passages), strict=True):
        # A blank line would end the cue, and an arrow start another.
        new = (
            re.sub(r"(\r?\n)\s*\n", r"\1", written(outcome.pieces, _as_text)).strip()
            or cue[1].rstrip()
        )
        parts += [text[done : cue.start(1)], new]
        done = cue.start(1) + len(cue[1].rstrip())
    return "".join([*parts, text[done:]]).encode()


def _pieces(text: str) -> Iterator[Piece]:
    done = 0
    for found in _CODE.finditer(text):
        yield text[done : found.start()]
        if found[3]:
            yield Code(Role.CLOSES if found[2] else Role.OPENS, found[0], found[3].lower())
        elif found[0].isspace():
            is_new_speaker = re.match(r"(<[^<>]*>)*[-–—♪]", text[found.end() :])
            yield Code(Role.BREAK if is_new_speaker else Role.WRAP, found[0].lstrip(" "))
        else:
            yield Code(Role.POINT, found[0])
        done = found.end()
    yield text[done:]


def _as_text(text: str) -> str:
    """SRT has no escapes, so a space keeps text from reading as a tag."""
    return re.sub(r"<(?=[/A-Za-z])|\{(?=\\)|--(?=>)", r"\g<0> ", text)
