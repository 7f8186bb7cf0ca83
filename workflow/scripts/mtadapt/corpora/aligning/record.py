"""The table of all that alignment joined or left out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mtadapt.corpora.aligning.documents import Joined

LINKS = "links.tsv"
UNRELATED = "unrelated"
MOST_CHARACTERS_SHOWN = 300


class LinkRow(NamedTuple):
    document: str
    link: str
    """How many sentences of each side, as in 2-1."""
    first_line: str
    second_line: str
    similarity: str
    first: str
    second: str

    def example(self) -> str:
        sides = (text[:MOST_CHARACTERS_SHOWN] for text in (self.first, self.second))
        return " | ".join([self.document, *sides])


COLUMNS = list(LinkRow._fields)


def rows_of(links: Sequence[Joined], langs: Sequence[str]) -> Iterator[LinkRow]:
    for link in links:
        is_unrelated = link.similarity is None and len(links) == 1
        yield LinkRow(
            (link.first or link.second)[0].document,
            UNRELATED if is_unrelated else f"{len(link.first)}-{len(link.second)}",
            str(link.first[0].line) if link.first else "",
            str(link.second[0].line) if link.second else "",
            "" if link.similarity is None else f"{link.similarity:.2f}",
            *link.texts(langs),
        )
