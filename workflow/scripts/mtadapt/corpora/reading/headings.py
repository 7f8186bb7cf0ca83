"""From headings, however they are spelt, to sections."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from mtadapt.corpora.corpus import LABEL, Segment

MOST_WORDS_IN_HEADING = 8
MOST_CHARACTERS_IN_HEADING = 70


def heading_key(heading: str) -> str:
    """Ignore case, accents, spacing and end punctuation."""
    letters = unicodedata.normalize("NFKD", heading.casefold().replace("’", "'"))
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(re.sub(r"\W+$", "", unaccented).split())


def looks_like_heading(text: str) -> bool:
    return (
        len(text) <= MOST_CHARACTERS_IN_HEADING
        and len(text.split()) <= MOST_WORDS_IN_HEADING
        and not text.rstrip().endswith(tuple(".!?。！？"))
    )


@dataclass
class SectionMarker:
    """Gives each line the section of the heading above it, and counts the headings."""

    langs: Sequence[str]
    sections: Mapping[str, str]
    """By heading key."""
    spellings: Mapping[str, Mapping[str, str]]
    """A heading for each section and language."""
    default: str | None

    def __post_init__(self) -> None:
        self.counts: Counter[tuple[str, str, str | None]] = Counter()
        """By language, heading and section, which is None for an unknown heading."""
        self.restored = 0

    def mark(self, segments: Iterable[Segment]) -> Iterator[Segment]:
        document, section, label = None, None, None
        for line in segments:
            segment = line
            if segment.document != document:
                document, section, label = segment.document, None, None
            if segment.section.startswith(LABEL):
                if segment.section != label:
                    label, section = segment.section, self._labelled(segment.section)
                segment = segment._replace(section=self.default or "ABS")
            texts, is_heading = segment.texts, False
            if segment.heading:
                known = [self.sections.get(heading_key(text)) for text in texts]
                is_heading = all(
                    found or looks_like_heading(text)
                    for found, text in zip(known, texts, strict=True)
                )
                # A block that opens with a sentence is one more paragraph of the same section.
                if is_heading or any(known):
                    section = next(filter(None, known), None)
            if is_heading:
                texts = self._complete(texts, section)
            yield segment._replace(
                texts=texts, section=section or segment.section, heading=is_heading
            )

    def _labelled(self, label: str) -> str | None:
        """A label may also be a section's own name, such as RES."""
        headings = list(filter(None, label.split(LABEL)))
        known = (h if h in self.spellings else self.sections.get(heading_key(h)) for h in headings)
        section = next(filter(None, known), None)
        self.counts.update(("", heading, section) for heading in headings)
        return section

    def _complete(self, texts: tuple[str, ...], section: str | None) -> tuple[str, ...]:
        """Count a heading, and put it back on the side that lacks it."""
        spellings = self.spellings.get(section or "", {})
        completed = []
        for lang, text in zip(self.langs, texts, strict=True):
            if text:
                self.counts[lang, text, section] += 1
            else:
                self.restored += 1
            completed.append(text or spellings.get(lang) or max(texts))
        return tuple(completed)
