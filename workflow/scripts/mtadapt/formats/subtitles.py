"""The cues of an SRT or WebVTT file."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import srt
import webvtt

from mtadapt.errors import UserError

_TIMES = re.compile(r"\s*+([\d:.,]++) *+--> *+([\d:.,]++)")
_LIKE_TIMES = re.compile(
    r"^\s*+(?=\S*\d[:.]\d)[^\s>-]++ *+-(?:-++| -)>|--> *+\d++:\d"
    r"|^\s*+\d++:\d++:\d++[.,]\d++\W++\d++:\d"
)
_NUMBER = re.compile(r"\s*+-?\d++(?:\.\d++)?\s*+")


class Cue(NamedTuple):
    line: int
    start: float
    end: float
    text: str


def cues_of(lines: list[str], format_: str, path: object) -> list[Cue]:
    """Parse the lines of a file, and refuse it unless every cue can be read."""
    numbers = [number for number, line in enumerate(lines, 1) if _LIKE_TIMES.search(line)]
    if format_ == "srt":
        return list(_srt_cues(lines, numbers, path))
    try:
        found = webvtt.from_string("\n".join(lines))
    except (webvtt.errors.MalformedFileError, ValueError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise UserError(f"{path} is no valid VTT file ({cause}).") from error
    # The library passes over a time code that it cannot read.
    if len(found) != len(numbers):
        raise _unread(path, next((n for n in numbers if not _TIMES.match(lines[n - 1])), 1))
    return [
        Cue(number, cue.start_in_seconds, cue.end_in_seconds, cue.raw_text)
        for number, cue in zip(numbers, found, strict=True)
    ]


def _srt_cues(lines: list[str], numbers: list[int], path: object) -> Iterator[Cue]:
    """The library's parser takes a cue with wrong times for text, and is not linear."""
    for number, following in pairwise([0, *numbers, len(lines) + 1]):
        said = lines[number : following - 1]
        if following <= len(lines) and said and _NUMBER.fullmatch(said[-1]):
            said.pop()
        for place, (before, line) in enumerate(pairwise(["text", *said]), number + 1):
            if (line.strip() and not number) or (not before.strip() and _NUMBER.fullmatch(line)):
                raise UserError(
                    f"{path}, line {place}: this is no valid SRT. A cue starts with its number "
                    "and its times, as in `00:00:01,000 --> 00:00:02,500`."
                )
        if number:
            start, end = _seconds(lines[number - 1], path, number)
            yield Cue(number, start, end, "\n".join(said).rstrip())


def _seconds(line: str, path: object, number: int) -> list[float]:
    times = _TIMES.match(line)
    if not times:
        raise _unread(path, number)
    try:
        return [srt.srt_timestamp_to_timedelta(time).total_seconds() for time in times.groups()]
    except (ValueError, OverflowError) as error:
        raise _unread(path, number) from error


def _unread(path: object, line: int) -> UserError:
    return UserError(f"{path}, line {line}: a cue cannot be read. Repair its times.")
