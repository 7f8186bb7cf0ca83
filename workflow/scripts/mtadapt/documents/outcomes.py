"""What a format gets back for each passage, and what a reviewer gets for each document."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from mtadapt.translator.flags import Flag
from mtadapt.translator.markup.inline import Passage, Pieces, as_shown, read_aloud, written
from mtadapt.translator.markup.sentences import Sentence
from mtadapt.translator.origins import Match, Origin
from mtadapt.translator.sentence_translator import Translated


class Outcome(NamedTuple):
    """A passage's translation, with all that is known about it."""

    pieces: Pieces
    """They have every code of the passage once, properly nested. If the origin is
    `untranslated`, they are the passage's."""
    origin: Origin = "model"
    is_verbatim: bool = False
    """Whether a memory had the whole passage. A format then changes nothing in the text."""
    match: Match | None = None
    confidence: float = 1.0
    """From 0 to 1."""
    flags: Sequence[Flag] = ()
    is_segment: bool = True
    """A passage that has nothing to translate, such as `12`, is copied, and is not one."""
    sentences: Sequence[tuple[Sentence, Translated]] = ()
    """Each with its own translation, unless a memory had the whole passage."""

    @property
    def text(self) -> str:
        return written(self.pieces)

    @property
    def reasons(self) -> list[str]:
        """What to check, in words, with one line for each flag."""
        return list(dict.fromkeys(flag.reason for flag in self.flags))


Translate = Callable[[Sequence[Passage]], list[Outcome]]
"""What a format calls to have its passages translated, as many at once as it can."""


REVIEW_COLUMNS = (
    *("place", "origin", "confidence", "kinds", "reasons", "source", "translation"),
    *("match_percent", "match_source", "match_translation"),
)


class Row(NamedTuple):
    """One segment in the table for a reviewer."""

    place: str
    source: str
    outcome: Outcome

    def cells(self) -> list[object]:
        """One for each of `REVIEW_COLUMNS`."""
        outcome, match = self.outcome, self.outcome.match
        return [
            self.place,
            outcome.origin,
            f"{outcome.confidence:.2f}",
            ",".join(dict.fromkeys(flag.kind for flag in outcome.flags)),
            "; ".join(outcome.reasons),
            self.source,
            "" if outcome.origin == "untranslated" else as_shown(outcome.pieces),
            *((match.percent, match.source, match.translation) if match else ("", "", "")),
        ]


class Translation(NamedTuple):
    content: bytes
    """The document, in the format that it came in."""
    flags: list[Flag]
    """What a reviewer must check, in the document's order."""
    sentences: int
    from_memory: int
    """How many of them were exact matches."""
    rows: list[Row]
    """Every segment: first the flagged ones, and then from the least confident to the most."""
    skipped: Mapping[str, int]
    """How many segments were left as they were, by reason."""
    passages: Sequence[tuple[Passage, Outcome]] = ()
    """All of them, in the document's order."""


def rows_of(outcomes: Iterable[tuple[Passage, Outcome]]) -> list[Row]:
    rows = (
        Row(passage.place, read_aloud(passage.pieces), outcome)
        for passage, outcome in outcomes
        if outcome.is_segment
    )
    return doubtful_first(rows)


def doubtful_first(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (not row.outcome.flags, row.outcome.confidence))
