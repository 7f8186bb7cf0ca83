"""What a corpus shares with dev and test sets, by content and by document id."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from mtadapt.corpora.corpus import Corpus, Segment
from mtadapt.corpora.leaks import FEWEST_WORDS_AS_A_SENTENCE, LeakIndex, words_without_numbers
from mtadapt.corpora.parallel import each_with_result
from mtadapt.corpora.text import batched
from mtadapt.progress import Progress
from mtadapt.store.files import stored_lines, write_lines

LINES_AT_ONCE = 10_000
# A line such as "Yes." can stand in a corpus a million times.
MOST_COPIES_LISTED = 100
_FILE = "leaks.jsonl"

Kind = Literal["sentence", "short", "document"]
"""A `short` line, such as a heading or a number, can turn up in any text."""


class Copy(NamedTuple):
    """One place where a corpus holds a dev or test line, or a protected document."""

    holder: int
    """Which of the sets has it. The lists of ids are numbered on from the sets."""
    set_line: int | None
    set_text: str
    """For a document, its id."""
    kind: Kind
    language: str
    position: int
    """In the corpus, from 0."""
    line: int
    """In the corpus's file."""
    document: str
    """The corpus's, if it has a name."""
    text: str
    """The corpus's line, unless it is the same as the set's."""
    copies: int = 1
    """How often the corpus holds this line of the set."""


class _SetLine(NamedTuple):
    holder: int
    number: int
    text: str


def copies_in(
    corpus: Corpus, sets: Sequence[Corpus], id_lists: Sequence[set[str]], processes: int
) -> list[Copy]:
    """Find where the corpus holds any side of a set's line, as cleaning would, or a document."""
    indexes = {lang: LeakIndex(lang, _lines_of(sets, lang)) for lang in corpus.langs}
    holders = _holders_by_document(sets, id_lists)

    def search(batch: list[tuple[int, Segment]]) -> list[Copy]:
        return [copy for numbered in batch for copy in _copies_of_lines(*numbered, indexes)]

    listed: list[Copy] = []
    counts: Counter[tuple[int, int | None]] = Counter()
    segments = enumerate(Progress("lines", corpus.lines).track(corpus.segments()))
    for batch, found in each_with_result(search, batched(segments, LINES_AT_ONCE), processes):
        for copy in found:
            counts[copy.holder, copy.set_line] += 1
            if counts[copy.holder, copy.set_line] <= MOST_COPIES_LISTED:
                listed.append(copy)
        for position, segment in batch:
            for holder in holders.pop(segment.named_document, ()):
                name, line = segment.document, segment.line
                listed.append(Copy(holder, None, name, "document", "", position, line, name, ""))
    return [copy._replace(copies=counts[copy.holder, copy.set_line] or 1) for copy in listed]


def write_copies(folder: Path, copies: Iterable[Copy]) -> None:
    write_lines(folder / _FILE, map(json.dumps, copies))


def read_copies(folder: Path) -> list[Copy]:
    return [Copy(*json.loads(line)) for line in stored_lines(folder / _FILE)]


def _lines_of(sets: Sequence[Corpus], lang: str) -> Iterator[tuple[str, _SetLine]]:
    for holder, held_out in enumerate(sets):
        if lang in held_out.langs:
            for number, segment in enumerate(held_out.segments([lang]), 1):
                if not segment.heading:
                    yield segment.texts[0], _SetLine(holder, number, segment.texts[0])


def _holders_by_document(
    sets: Sequence[Corpus], id_lists: Sequence[set[str]]
) -> dict[str, list[int]]:
    """A list of ids, which many sets can share, is charged only with those that no set has."""
    of_sets = [{segment.named_document for segment in each.segments()} for each in sets]
    holders = defaultdict(list)
    for holder, names in enumerate([*of_sets, *(ids.difference(*of_sets) for ids in id_lists)]):
        for name in names - {""}:
            holders[name].append(holder)
    return holders


def _copies_of_lines(
    position: int, segment: Segment, indexes: dict[str, LeakIndex[_SetLine]]
) -> list[Copy]:
    """One for each line of a set. If both of its sides match, a sentence goes first."""
    if segment.heading:
        return []
    found: dict[tuple[int, int], Copy] = {}
    place = position, segment.line, segment.named_document
    for (lang, index), text in zip(indexes.items(), segment.texts, strict=True):
        for (holder, number, set_text), is_whole_line in index.leaks_in(text):
            earlier = found.get((holder, number))
            if earlier and earlier.kind == "sentence":
                continue
            is_short = words_without_numbers(set_text, lang) < FEWEST_WORDS_AS_A_SENTENCE
            kind: Kind = "short" if is_short else "sentence"
            shown = "" if is_whole_line else text
            found[holder, number] = Copy(holder, number, set_text, kind, lang, *place, shown)
    return list(found.values())
