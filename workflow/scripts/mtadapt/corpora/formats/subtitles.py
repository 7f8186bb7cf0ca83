"""SRT and WebVTT: a file per language, with a segment for each cue."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

import srt
import webvtt

from mtadapt.corpora.corpus import UNNAMED, Segment
from mtadapt.corpora.formats.source import Source
from mtadapt.errors import UserError

MOST_SECONDS_APART = 1
_STYLING = re.compile(r"<rt>.*?</rt>|</?(?:[biuv]|c|font|lang|ruby)\b[^>]*>|<[\d:.]+>|\{\\.*?\}")
_ADVICE = "Set `align: true` to pair them by their text."


class _Cue(NamedTuple):
    line: int
    start: float
    end: float
    text: str


def read(source: Source) -> Iterator[Segment]:
    sides = [cues_of(list(source.lines(path)), source.format, path) for path in source.paths]
    if len(set(counts := list(map(len, sides)))) > 1:
        sizes = (f"{path} has {n:,} cues" for path, n in zip(source.paths, counts, strict=True))
        raise UserError(f"{' but '.join(sizes)}. {_ADVICE}")
    for cues in zip(*sides, strict=True):
        first, last = cues[0], cues[-1]
        if max(abs(first.start - last.start), abs(first.end - last.end)) > MOST_SECONDS_APART:
            raise UserError(
                f"{source.paths[0]}, line {first.line}, and {source.paths[-1]}, line {last.line}: "
                f"these cues are shown at different times. {_ADVICE}"
            )
        texts = (html.unescape(_STYLING.sub("", cue.text)) for cue in cues)
        yield Segment(tuple(" ".join(text.split()) for text in texts), first.line, f"{UNNAMED}1")


def cues_of(lines: list[str], format_: str, path: object) -> list[_Cue]:
    numbers = [number for number, line in enumerate(lines, 1) if re.search(r"\d *--+>", line)]
    parse = _parse_srt if format_ == "srt" else _parse_vtt
    try:
        found = parse("\n".join(lines))
    except (srt.SRTParseError, webvtt.errors.MalformedFileError, ValueError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise UserError(f"{path} is no valid {format_.upper()} file ({cause}).") from error
    # Both libraries pass over a time code that they cannot read.
    if len(found) != len(numbers):
        unread = (n for n in numbers if not _is_time_code(lines[n - 1]))
        raise UserError(f"{path}, line {next(unread, 1)}: a cue cannot be read. Repair its times.")
    return [_Cue(number, *cue) for number, cue in zip(numbers, found, strict=True)]


def _is_time_code(line: str) -> bool:
    return bool(re.match(r"\s*{0} *--> *{0}".format(r"(\d+:){1,2}\d+[.,]\d+"), line))


def _parse_srt(text: str) -> list[tuple[float, float, str]]:
    return [(c.start.total_seconds(), c.end.total_seconds(), c.content) for c in srt.parse(text)]


def _parse_vtt(text: str) -> list[tuple[float, float, str]]:
    return [(c.start_in_seconds, c.end_in_seconds, c.raw_text) for c in webvtt.from_string(text)]
