"""Translation memories, from which a person's translation comes back as it was saved."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Self

from mtadapt.corpora.formats.names import format_by_name
from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.corpora.reading import saved
from mtadapt.formats import inline_codes
from mtadapt.translator.bilingual_files import opened, read_entries
from mtadapt.translator.description import Description
from mtadapt.translator.markup.inline import (
    Code,
    Passage,
    Pieces,
    Plural,
    Role,
    merged,
    partners,
    read_aloud,
    written,
)
from mtadapt.translator.memory_parts import (
    ANY_CONTEXT,
    Found,
    Part,
    Shelf,
    is_label,
    match_of,
    stored_pairs,
)
from mtadapt.translator.origins import Match
from mtadapt.words import words_and_numbers

LEAST_USEFUL_PERCENT = 50
"""Translators' tools show no match below it."""
MOST_PAIRS_INDEXED = 300_000
"""Of a datastore. A larger one has its nearest pairs from priming, as indexing it takes long."""
_MOST_SAMPLED = 2000
_SPACES = " \t\r\n"
_MARKS = {Role.OPENS: inline_codes.OPENING, Role.CLOSES: inline_codes.CLOSING}


class Memory:
    """Finds exact and near matches in several memories, of which a later one counts first."""

    def __init__(self, parts: Sequence[Part] = ()) -> None:
        self._memories = list(parts[::-1])
        self._corrections: list[Part] = []

    @property
    def files(self) -> list[Part]:
        """The corrections and the parts that came with the text, which can prime too."""
        return [part for part in self._parts if part.file]

    @property
    def _parts(self) -> list[Part]:
        return self._corrections + self._memories

    def set_corrections(self, parts: Sequence[Part]) -> None:
        """Put these before every memory, in place of the earlier ones. Other threads may read."""
        self._corrections = list(filter(len, parts[::-1]))

    @classmethod
    def read(cls, description: Description, base: Path, files: Sequence[Path]) -> Self:
        """Read a system's memory and then these files."""
        given = [Part(_pairs_of_file(file, description.langs), file) for file in files]
        return cls([*map(Part, corpora_of(description, base)), *given])

    def recall(self, passage: Passage) -> Pieces | None:
        """Return a person's translation of a whole passage, to be delivered as it is."""
        if not self._parts:
            return None
        codes = [piece for piece in passage.pieces if isinstance(piece, Code)]
        if not codes:
            source = written(passage.pieces)
            target = self._target(source, passage.context, passage.plural)
            if target is None and passage.plural and passage.plural.number == 1:
                target = self._singular(source, passage.plural.singular, passage.context)
            return None if target is None else [target]
        for pieces in self._with_codes(passage, codes):
            placed = [piece for piece in pieces if isinstance(piece, Code)]
            has_each_once = len(placed) == len(codes) and set(placed) == set(codes)
            if has_each_once and len(partners(placed)) == len(partners(codes)):
                return merged(pieces)
        return None

    def get(self, sentence: str, context: str | None = None) -> str | None:
        """Return a person's translation of one sentence of a longer passage."""
        return self._target(" ".join(sentence.split()), context) if self._parts else None

    def __contains__(self, sentence: object) -> bool:
        return isinstance(sentence, str) and self.get(sentence) is not None

    def nearest(self, passages: Sequence[Passage]) -> list[Match | None]:
        """Find the pair that is most like each passage, if any shares a word with it."""
        is_small = sum(len(part) for part in self._parts if not part.file) <= MOST_PAIRS_INDEXED
        sources = [read_aloud(passage.pieces) for passage in passages]
        matches = nearest_in(self._parts if is_small else self.files, sources)
        return list(map(self._rated, passages, sources, matches))

    def targets(self, most: int) -> list[str]:
        """Sample up to `most` translations, evenly from the files that came with the text."""
        step = sum(map(len, self.files)) // most + 1
        return [part[n].target for part in self.files for n in range(0, len(part), step)][:most]

    def warnings(self, sources: Iterable[str]) -> list[str]:
        """Say which files were of no use to these sources, or seem to be the wrong way round."""
        words = _words(islice(sources, _MOST_SAMPLED))
        given = [part for part in reversed(self._memories) if part.file]
        warnings = (_warning(part, words) for part in given if words)
        return list(filter(None, warnings))

    def _rated(self, passage: Passage, source: str, match: Match | None) -> Match | None:
        earlier = match_of(source, *passage.earlier) if passage.earlier else None
        if earlier and (not match or earlier.percent >= match.percent):
            return earlier
        # Its words are in the memory, but not with these codes.
        exact = self.get(source, passage.context) if match else None
        return match if exact is None else Match(source, exact, 100)

    def _target(self, source: str, context: str | None, plural: Plural | None = None) -> str | None:
        if not source or (context is None and source.isspace()):
            return None
        for part, shelf in self._places(source, context, plural):
            found = part.find(shelf, "" if shelf.plural else source)
            if found:
                part.has_matched = True
                return found.target if shelf.plural else _fitted(source, found, context is not None)
        return None

    def _singular(self, source: str, singular: str, context: str | None) -> str | None:
        """`%d file` stands for `One file`, whose translation serves if it shows the count too."""
        target = self._target(singular, context)
        counts = set(source.split()) - set(singular.split())
        return target if target and all(count in target for count in counts) else None

    def _places(
        self, source: str, context: str | None, plural: Plural | None
    ) -> Iterator[tuple[Part, Shelf]]:
        """In any memory, a pair for this very form or context comes before one for any.

        A correction for any comes first all the same, except for a plural form or a label.
        """
        contexts = (context or "", None)
        any_form = [Shelf(c, None, is_spelling) for is_spelling in (False, True) for c in contexts]
        groups = [
            [Shelf(c, plural) for c in contexts] if plural else [],
            [shelf for shelf in any_form if shelf.context],
            [shelf for shelf in any_form if not shelf.context],
            [ANY_CONTEXT] if context is None else [],
        ]
        is_particular = plural or is_label(source)
        for parts in [self._parts] if is_particular else [self._corrections, self._memories]:
            yield from ((part, shelf) for group in groups for part in parts for shelf in group)

    def _with_codes(self, passage: Passage, codes: list[Code]) -> Iterator[Pieces]:
        """A memory has a document's codes as codes of its tool, or else spelt out as text."""
        source = "".join(
            piece if isinstance(piece, str) else _MARKS.get(piece.role, inline_codes.STANDALONE)
            for piece in passage.pieces
        )
        target = self._target(source, passage.context)
        if target is not None:
            parts = inline_codes.numbered_parts(target)
            yield [part if isinstance(part, str) else codes[part] for part in parts]
        if all(written([code]) for code in codes):
            target = self._target(written(passage.pieces), passage.context)
            if target is not None:
                yield _cut_at_markup(target, codes)


def corpora_of(description: Description, base: Path) -> Iterator[Iterator[SavedPair]]:
    """Stream each corpus of a system's memory, as its user saved it."""
    for folder in description.memory:
        files = description.saved_files.get(folder)
        langs = description.langs
        yield files.pairs(langs) if files else stored_pairs(base / folder, langs)


def nearest_in(parts: Sequence[Part], sources: Sequence[str]) -> list[Match | None]:
    """Find each source's nearest pair. Of two that are as near, the first part's counts."""
    best: list[Match | None] = [None] * len(sources)
    for part in filter(len, parts if sources else ()):
        for number, match in enumerate(part.nearest(sources)):
            rival = best[number]
            if match and (not rival or match.percent > rival.percent):
                best[number] = match
            if match and match.percent >= LEAST_USEFUL_PERCENT:
                part.has_matched = True
    return best


def _pairs_of_file(path: Path, langs: Sequence[str]) -> list[SavedPair]:
    format_ = format_by_name(path.name)
    if format_ not in saved.OF_TOOLS:
        return [SavedPair(*entry[:2]) for entry in read_entries(path, langs, "memory")]
    with opened(path, langs, "memory") as source:
        return saved.saved_pairs(source, langs)
    return []


def _fitted(source: str, found: Found, is_message: bool) -> str | None:
    """A pair whose source is spaced otherwise gets the document's margins, if its lines suit.

    Only a message can have more lines than its source.
    """
    body = source.strip(_SPACES)
    breaks = body.count("\n")
    has_same_lines = breaks == found.source.strip(_SPACES).count("\n")
    keeps_lines = has_same_lines and (is_message or breaks > 0)
    if keeps_lines and source == found.source:
        return found.target
    if not body or (breaks and not has_same_lines):
        return None
    target = found.target.strip(_SPACES)
    if not keeps_lines:
        target = " ".join(filter(None, (line.strip(_SPACES) for line in target.splitlines())))
    before, _, after = source.partition(body)
    return before + target + after


def _cut_at_markup(target: str, codes: list[Code]) -> Pieces:
    """Markup that the passage has less often than the target gives a code too many."""
    waiting: dict[str, deque[Code]] = defaultdict(deque)
    for code in codes:
        waiting[written([code])].append(code)
    pattern = "|".join(map(re.escape, sorted(waiting, key=len, reverse=True)))
    pieces: Pieces = []
    for position, text in enumerate(re.split(f"({pattern})", target)):
        if position % 2:
            pieces.append(waiting[text][0])
            waiting[text].rotate(-1)
        else:
            pieces.append(text)
    return pieces


def _warning(part: Part, words: set[str]) -> str | None:
    """Even a memory that is the wrong way round matches what is the same in both languages."""
    if not part:
        return f"The memory {part.file} holds no finished translation."
    sample = [part[number] for number in range(0, len(part), len(part) // _MOST_SAMPLED + 1)]
    of_sources, of_targets = (len(words & _words(side)) for side in zip(*sample, strict=True))
    if of_targets > 2 * of_sources + 1:
        return (
            f"The memory {part.file} seems to be the wrong way round: the text's words are in its "
            "translations. Swap its two sides, or correct their languages."
        )
    if part.has_matched:
        return None
    return f"The memory {part.file} matched nothing, of its {len(part):,} pair(s)."


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in words_and_numbers(text) if word.isalpha()}
