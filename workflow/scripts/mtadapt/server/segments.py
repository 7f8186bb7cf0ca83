"""A translation as the page shows it: segment by segment, in the order of the document."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.documents.outcomes import Outcome, Translation
from mtadapt.translator.markup.inline import Passage, Role, as_shown
from mtadapt.translator.origins import Match, Origin

_LINE_END = re.compile(r"(?<![ \t])[ \t]*+\r?\n[ \t]*+")


class Segment(NamedTuple):
    place: str
    pair: SavedPair
    """With another target, it is the correction to teach."""
    origin: Origin
    reasons: Sequence[str]
    match: Match | None


def parts_of(translation: Translation) -> Iterator[Segment | str]:
    """Yield the segments, and the text that stays between them. Together they make a plain text."""
    for number, (passage, outcome) in enumerate(translation.passages):
        if number:
            yield "\n"
        if outcome.is_segment:
            yield from _sentences(passage, outcome) or [_whole(passage, outcome)]
        else:
            yield as_shown(outcome.pieces)


def _whole(passage: Passage, outcome: Outcome) -> Segment:
    source, target = as_shown(passage.pieces), as_shown(outcome.pieces)
    flags = None if passage.context is None else sorted(passage.syntax)
    pair = SavedPair(source, target, passage.context, passage.plural, flags=flags)
    return Segment(passage.place, pair, outcome.origin, outcome.reasons, outcome.match)


def _sentences(passage: Passage, outcome: Outcome) -> list[Segment | str] | None:
    """A correction of one sentence also holds in other paragraphs, so prose is cut up.

    A program's message stays whole, and so does a passage whose sentences are not all of it.
    """
    flags = sum(len(translated.flags) for _, translated in outcome.sentences)
    is_prose = passage.context is None and outcome.origin != "untranslated"
    if not is_prose or not outcome.sentences or flags != len(outcome.flags):
        return None
    rest, parts = _unwrapped(as_shown(outcome.pieces)), list[Segment | str]()
    for sentence, translated in outcome.sentences:
        target = _unwrapped(as_shown(translated.pieces)).strip(" ")
        has_tags = any(code.is_text and code.role is not Role.WRAP for _, code in sentence.codes)
        if has_tags or not target or target not in rest:
            return None
        before, _, rest = rest.partition(target)
        origin: Origin = "memory"
        if translated.answer:
            origin = "primed model" if translated.answer.primed else "model"
        pair = SavedPair(sentence.spelt(sentence.text), target)
        reasons = list(dict.fromkeys(flag.reason for flag in translated.flags))
        match = outcome.match if len(outcome.sentences) == 1 else translated.match
        parts += [before, Segment(passage.place, pair, origin, reasons, match)]
    parts.append(rest)
    hides_words = any(map(str.isalpha, "".join(part for part in parts if isinstance(part, str))))
    return None if hides_words else parts


def _unwrapped(text: str) -> str:
    return _LINE_END.sub(" ", text)
