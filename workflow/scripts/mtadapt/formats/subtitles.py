"""The cues of an SRT or WebVTT file."""

import re
from typing import NamedTuple

import srt
import webvtt

from mtadapt.errors import UserError

_TIME = r"(?:\d++[:.,]){1,3}+\d*+"
_TIMES = re.compile(rf"\s*+{_TIME} *+--> *+{_TIME}")
_LIKE_TIMES = re.compile(
    r"^\s*+(?=\S*\d[:.]\d)[^\s>-]++ *+-(?:-++| -)>|--> *+\d++:\d"
    r"|^\s*+\d++:\d++:\d++[.,]\d++\W++\d++:\d"
)


class Cue(NamedTuple):
    line: int
    start: float
    end: float
    text: str


def cues_of(lines: list[str], format_: str, path: object) -> list[Cue]:
    """Parse the lines of a file, and refuse it unless every cue can be read."""
    numbers = [number for number, line in enumerate(lines, 1) if _LIKE_TIMES.search(line)]
    # Both libraries pass over a time code that they cannot read, or take it for text.
    for number in numbers:
        if not _TIMES.match(lines[number - 1]):
            raise _unread(path, number)
    text = "\n".join(lines)
    try:
        found = _parse_srt(text) if format_ == "srt" else _parse_vtt(text)
    except srt.SRTParseError as error:
        start = error.expected_start + len(error.unmatched_content)
        line = text.count("\n", 0, start - len(error.unmatched_content.lstrip())) + 1
        raise UserError(
            f"{path}, line {line}: this is no valid SRT. A cue starts with its number and its "
            "times, as in `00:00:01,000 --> 00:00:02,500`."
        ) from error
    except (webvtt.errors.MalformedFileError, ValueError, OverflowError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise UserError(f"{path} is no valid {format_.upper()} file ({cause}).") from error
    if len(found) != len(numbers):
        unread = (n for n in numbers if format_ == "srt" and not srt.SRT_REGEX.match(lines[n - 1]))
        raise _unread(path, next(unread, 1))
    return [Cue(number, *cue) for number, cue in zip(numbers, found, strict=True)]


def _unread(path: object, line: int) -> UserError:
    return UserError(f"{path}, line {line}: a cue cannot be read. Repair its times.")


def _parse_srt(text: str) -> list[tuple[float, float, str]]:
    return [(c.start.total_seconds(), c.end.total_seconds(), c.content) for c in srt.parse(text)]


def _parse_vtt(text: str) -> list[tuple[float, float, str]]:
    return [(c.start_in_seconds, c.end_in_seconds, c.raw_text) for c in webvtt.from_string(text)]
