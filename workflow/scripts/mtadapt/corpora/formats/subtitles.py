"""SRT and WebVTT: a file per language, with a segment for each cue."""

import html
import re
from collections.abc import Iterator

from mtadapt.corpora.corpus import UNNAMED, Segment
from mtadapt.corpora.formats.source import Source
from mtadapt.errors import UserError
from mtadapt.formats.subtitles import cues_of

MOST_SECONDS_APART = 1
_STYLING = re.compile(r"<rt>.*?</rt>|</?(?:[biuv]|c|font|lang|ruby)\b[^>]*>|<[\d:.]+>|\{\\.*?\}")
_ADVICE = "Set `align: true` to pair them by their text."


def read(source: Source) -> Iterator[Segment]:
    sides = [cues_of(list(source.lines(path)), source.format, path) for path in source.paths]
    counts = list(map(len, sides))
    if len(set(counts)) > 1:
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
