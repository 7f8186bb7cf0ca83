"""Drawing a dev or test set from a corpus, and finding it again after the corpus has changed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.seen import Seen
from mtadapt.corpora.text import batched, exact_hash, fingerprint
from mtadapt.store.splits import Draw, Mark

# Repeated sentences make some candidates useless, so more are kept than are needed.
_CANDIDATES_PER_LINE = 20
_LINES_AT_ONCE = 10_000


def mark_of(segment: Segment) -> Mark:
    """What a held-out line is known by, also after one of its sides is edited."""
    line = exact_hash([segment.named_document, *segment.texts])
    return " ".join([f"{line:016x}", *side_marks(segment)])


def side_marks(segment: Segment) -> list[str]:
    return [f"{fingerprint(text):016x}" for text in segment.texts]


def can_be_tested(segment: Segment) -> bool:
    """Whether it is a sentence with a translation, and no heading or copy."""
    sides = set(map(fingerprint, segment.texts))
    return not segment.heading and 0 not in sides and len(sides) == len(segment.texts)


def count_sources(segments: Iterable[Segment]) -> int:
    seen = Seen()
    for batch in batched(segments, _LINES_AT_ONCE):
        seen.add([fingerprint(segment.texts[0]) for segment in batch])
    return len(seen.in_order())


class Sentences:
    """Those that some set holds, on either side, as a set may be used in either direction."""

    def __init__(self, marks: Iterable[Mark] = ()) -> None:
        self._sides = {side for mark in marks for side in mark.split()[1:]}

    def take(self, segments: Iterable[Segment]) -> list[Segment]:
        """Add and return the lines that repeat no sentence."""
        taken = []
        for segment in segments:
            sides = side_marks(segment)
            if self._sides.isdisjoint(sides):
                self._sides.update(sides)
                taken.append(segment)
        return taken


def draw(
    segments: Iterable[Segment], lines: int, role: str, held: Sentences, whole_documents: bool
) -> list[Segment]:
    """Take documents or single sources, in the order of their hashes, until there are enough.

    A source counts once, however often it occurs, and gets its commonest translation.
    """

    def turn(segment: Segment) -> int:
        if whole_documents and segment.document:
            place = exact_hash([segment.document])
        else:
            place = fingerprint(segment.texts[0])
        # From opposite ends, so that the size of one set seldom bears on the other.
        return place if role == "dev" else -place

    drawn: list[Segment] = []
    for group in _first_groups(segments, turn, lines * _CANDIDATES_PER_LINE):
        if len(drawn) >= lines:
            break
        drawn += held.take(_with_commonest_translations(group))
    if whole_documents:
        return drawn
    return list(map(_without_document, drawn))


def _with_commonest_translations(segments: list[Segment]) -> list[Segment]:
    commonest: dict[int, tuple[str, ...]] = {}
    for texts, _ in Counter(segment.texts for segment in segments).most_common():
        commonest.setdefault(fingerprint(texts[0]), texts)
    chosen = set(commonest.values())
    return [segment for segment in segments if segment.texts in chosen]


def _first_groups(
    segments: Iterable[Segment], turn: Callable[[Segment], int], most: int
) -> Iterator[list[Segment]]:
    groups: dict[int, list[Segment]] = {}
    last_turn = float("inf")
    for segment in segments:
        place = turn(segment)
        if place <= last_turn:
            groups.setdefault(place, []).append(segment)
        if len(groups) > 2 * most:
            groups = {place: groups[place] for place in sorted(groups)[:most]}
            last_turn = max(groups)
    return (groups[place] for place in sorted(groups))


def find_again(segments: Iterable[Segment], earlier: Draw) -> list[Segment]:
    """The lines of a draw that are still there, in its order.

    An edited line is known by the side that stayed, and so never returns to training.
    """
    if not earlier.whole_documents:
        segments = map(_without_document, segments)
    wanted = defaultdict(list)
    for number, mark in enumerate(earlier.marks):
        for likeness in enumerate(_likenesses(mark)):
            wanted[likeness].append(number)
    best: dict[int, tuple[int, Segment]] = {}
    for segment in segments:
        for rank, hashed in enumerate(_likenesses(mark_of(segment))):
            for number in wanted.get((rank, hashed), ()):
                if number not in best or rank < best[number][0]:
                    best[number] = (rank, segment)
    found = [best[number] for number in sorted(best)]
    documents = {segment.document for rank, segment in found if rank == 0}
    return [line if line.document in documents else _without_document(line) for _, line in found]


def _likenesses(mark: Mark) -> list[str]:
    """From the closest: the very line, the same pair, the same source, the same target."""
    line, *sides = mark.split()
    return [line, " ".join(sides), *sides]


def _without_document(segment: Segment) -> Segment:
    """Or cleaning would keep the whole of its document out of training."""
    return segment._replace(document="")
