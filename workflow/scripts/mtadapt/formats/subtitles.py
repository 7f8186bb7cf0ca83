"""The cues of an SRT or WebVTT file."""

import re
from typing import NamedTuple

import srt
import webvtt

from mtadapt.errors import UserError


class Cue(NamedTuple):
    line: int
    start: float
    end: float
    text: str


def cues_of(lines: list[str], format_: str, path: object) -> list[Cue]:
    """Parse the lines of a file, and refuse it unless every cue can be read."""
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
    return [Cue(number, *cue) for number, cue in zip(numbers, found, strict=True)]


def _is_time_code(line: str) -> bool:
    return bool(re.match(r"\s*{0} *--> *{0}".format(r"(\d+:){1,2}\d+[.,]\d+"), line))


def _parse_srt(text: str) -> list[tuple[float, float, str]]:
    return [(c.start.total_seconds(), c.end.total_seconds(), c.content) for c in srt.parse(text)]


def _parse_vtt(text: str) -> list[tuple[float, float, str]]:
    return [(c.start_in_seconds, c.end_in_seconds, c.raw_text) for c in webvtt.from_string(text)]
