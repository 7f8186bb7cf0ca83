"""The dev and test text that a corpus holds, before and after cleaning, line by line."""

from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mtadapt.corpora.auditing.overlap import Copy
from mtadapt.stages.audit import AuditedCorpus
from mtadapt.store.files import Json

Files = Sequence[tuple[int, str]]
"""Each file of a corpus that has several, after the position at which it starts."""


class Text(NamedTuple):
    """A corpus as it is read or as it is cleaned, with what it holds of the sets."""

    routes: str
    """For a corpus as it is read, its role."""
    langs: Sequence[str]
    copies: Sequence[Copy]


class Place(NamedTuple):
    copy: Copy
    file: str
    """Only where the corpus has several."""


@dataclass(frozen=True)
class Leaked:
    """Some of what one corpus holds of one set."""

    items: list[list[Place]]
    """For each line or document of the set, where the corpus has it. Sentences come first."""

    @classmethod
    def of(cls, places: Sequence[Place]) -> "Leaked":
        by_item = defaultdict(list)
        for place in places:
            by_item[place.copy.set_line or place.copy.set_text].append(place)
        items = [
            sorted(group, key=lambda p: p.copy.kind != "sentence") for group in by_item.values()
        ]
        return cls(sorted(items, key=lambda item: _order(item[0].copy)))

    def count(self, kind: str) -> int:
        return sum(item[0].copy.kind == kind for item in self.items)

    @property
    def lines(self) -> int:
        return len(self.items) - self.count("document")

    @property
    def is_only_short(self) -> bool:
        return self.count("short") == len(self.items)


@dataclass(frozen=True)
class Overlap:
    """Of one set with one corpus, as one of its cleanings leaves it."""

    corpus: str
    routes: str
    """For a dev or test set, its role."""
    set: str
    set_role: str
    is_of_another_pair: bool
    """Then no system both learns from this text and is scored on the set."""
    is_cleaned: bool
    before: Leaked
    kept: Leaked
    removed: Leaked

    @property
    def is_of_dev_and_test(self) -> bool:
        return {self.routes, self.set_role} == {"dev", "test"} and not self.is_of_another_pair

    def summary(self) -> Json:
        shown = self.kept.items or self.before.items
        row = {
            "routes": self.routes,
            "set": self.set,
            "lines": self.before.lines,
            "short_lines": self.before.count("short"),
            "example": shown[0][0].copy.set_text,
        }
        if not self.is_cleaned:
            return row
        return row | {
            "documents": self.before.count("document"),
            "lines_after_cleaning": self.kept.lines,
            "short_lines_after_cleaning": self.kept.count("short"),
            "documents_after_cleaning": self.kept.count("document"),
        }

    def rows(self) -> Iterator[Json]:
        for fate, leaked in (("kept", self.kept), ("removed", self.removed)):
            for copy, file in (place for item in leaked.items for place in item):
                yield {
                    **copy._asdict(),
                    "routes": self.routes,
                    "set": self.set,
                    "cleaning": fate if self.is_cleaned else None,
                    "file": file,
                }


def overlaps_of(
    corpus: AuditedCorpus, read: Mapping[str, Text], cleanings: Sequence[Text], files: Files
) -> Iterator[Overlap]:
    """`read` has every audited corpus, by its name."""
    whole, is_cleaned = read[corpus.name], corpus.role == "train"
    holders = _holders_of_listed_documents(whole.copies, corpus)

    def by_holder(text: Text) -> defaultdict[int, list[Copy]]:
        grouped = defaultdict(list)
        for copy in text.copies:
            # Dev and test sets often number their documents from doc1, so their ids tell nothing.
            if is_cleaned or copy.kind != "document":
                grouped[holders.get((copy.holder, copy.document), copy.holder)].append(copy)
        return grouped

    names = [*corpus.sets, *map(_name_of_list, corpus.id_lists)]
    outcomes = [(text, by_holder(text)) for text in (cleanings if is_cleaned else [whole])]
    for holder, copies in sorted(by_holder(whole).items()):
        held_out = read.get(names[holder])
        for text, left in outcomes:
            yield Overlap(
                corpus.name,
                text.routes,
                names[holder],
                held_out.routes if held_out else "",
                bool(held_out and set(text.langs) - set(held_out.langs)),
                is_cleaned,
                *_by_fate(copies, left[holder], files),
            )


def _name_of_list(sets: Sequence[str]) -> str:
    others = f" and {len(sets) - 1} more" if len(sets) > 1 else ""
    return f"protected_ids of {sets[0]}{others}"


def _holders_of_listed_documents(
    copies: Sequence[Copy], corpus: AuditedCorpus
) -> dict[tuple[int, str], int]:
    """By list of protected ids and document: the list's set that has most sentences in it.

    A set's own ids, such as doc1, are often not those by which a list names its documents.
    """
    sentences = Counter((copy.holder, copy.document) for copy in copies if copy.kind == "sentence")
    holders = {}
    for copy in copies:
        if copy.holder >= len(corpus.sets):
            names = corpus.id_lists[copy.holder - len(corpus.sets)]
            found = {n: sentences[n, copy.document] for n in map(corpus.sets.index, names)}
            if any(found.values()):
                holders[copy.holder, copy.document] = max(found, key=found.__getitem__)
    return holders


def _by_fate(
    before: Sequence[Copy], after: Sequence[Copy], files: Files
) -> tuple[Leaked, Leaked, Leaked]:
    """All copies, those that cleaning keeps, and those that it removes."""
    starts = [start for start, _ in files]
    places = [
        Place(copy, files[bisect_right(starts, copy.position) - 1][1] if files else "")
        for copy in before
    ]
    # Cleaning moves the positions, but leaves each line its number in its file.
    unmatched: dict[object, deque[Place]] = defaultdict(deque)
    for place in places:
        unmatched[_identity(place.copy)].append(place)
    kept = []
    for copy in after:
        same = unmatched[_identity(copy)]
        kept.append(Place(copy, same.popleft().file if same else ""))
    removed = [place for same in unmatched.values() for place in same]
    return Leaked.of(places), Leaked.of(kept), Leaked.of(removed)


def sorted_for_a_page(overlaps: Sequence[Overlap]) -> dict[str, list[Overlap]]:
    """By the page's sections, each with what matters most first."""

    def gravity(overlap: Overlap) -> tuple[bool, int, int]:
        leaked = overlap.kept
        sentences, items = leaked.count("sentence"), len(leaked.items)
        return leaked.is_only_short, -sentences, -items

    between_sets: dict[frozenset[str], Overlap] = {}
    # Each pair of sets once, and in the test set's lines where only one is a test set.
    for overlap in sorted(overlaps, key=lambda overlap: overlap.set_role != "test"):
        if not overlap.is_cleaned:
            between_sets.setdefault(frozenset([overlap.corpus, overlap.set]), overlap)
    cleaned = [overlap for overlap in overlaps if overlap.is_cleaned]
    caught = [overlap for overlap in cleaned if overlap.removed.items]
    kept = sorted((overlap for overlap in cleaned if overlap.kept.items), key=gravity)
    ranked = sorted(between_sets.values(), key=gravity)
    return {
        "remaining": [overlap for overlap in kept if not overlap.is_of_another_pair],
        "of_other_pairs": [overlap for overlap in kept if overlap.is_of_another_pair],
        "caught": sorted(caught, key=lambda overlap: -overlap.removed.count("sentence")),
        "dev_and_test": [overlap for overlap in ranked if overlap.is_of_dev_and_test],
        "of_other_sets": [overlap for overlap in ranked if not overlap.is_of_dev_and_test],
    }


def _identity(copy: Copy) -> tuple[object, ...]:
    """A document stays if any line of it does."""
    return (copy.set_text,) if copy.kind == "document" else (copy.set_line, copy.line)


def _order(copy: Copy) -> tuple[int, int]:
    return ("sentence", "short", "document").index(copy.kind), copy.set_line or copy.position
