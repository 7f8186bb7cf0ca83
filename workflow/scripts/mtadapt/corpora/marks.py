"""What a held-out line is known by, also after one of its sides is edited."""

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.text import fingerprint, line_mark
from mtadapt.store.splits import Mark


def mark_of(segment: Segment) -> Mark:
    return " ".join([line_mark(segment.texts, segment.named_document), *side_marks(segment)])


def side_marks(segment: Segment) -> list[str]:
    return [f"{fingerprint(text):016x}" for text in segment.texts]
