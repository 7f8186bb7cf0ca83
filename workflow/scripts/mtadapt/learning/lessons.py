"""What a model that learns from corrections is given, and what it says of each step."""

from collections.abc import Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from mtadapt.corpora.corpus import Corpus
from mtadapt.encoding.tags import Tagging

STEP = 20
"""The most corrections that one step should take."""
MOST_REHEARSED = 2000

Correction = tuple[str, str]
"""A source and a person's translation of it, with their placeholders and tags."""


class Course(NamedTuple):
    """All that learning needs to know of a system, beside its bundle."""

    tagging: Tagging
    section: str = "US"
    headings: Mapping[str, str] = {}
    dev: Sequence[Correction] = ()
    """Pairs that are never learnt. A step that lowers their score is undone."""
    rehearsal: Sequence[Correction] = ()
    """Some of the system's training text, which is mixed in so that it is not forgotten."""
    is_primed: bool = False


class Step(NamedTuple):
    """What became of some corrections, which are given by their places in the batch."""

    learnt: list[int]
    doubted: list[int]
    """They do not seem to translate their sources, or the model cannot be shown them."""
    is_undone: bool = False
    reason: str = ""
    """Why it was undone."""


def sample_of(
    folders: Sequence[Path], langs: Sequence[str], most: int = MOST_REHEARSED
) -> list[Correction]:
    """Take up to `most` pairs, spread evenly over some stored corpora."""
    corpora = list(map(Corpus, folders))
    stride = max(-(-sum(corpus.lines for corpus in corpora) // most), 1)
    pairs = (zip(corpus.side(langs[0]), corpus.side(langs[1]), strict=True) for corpus in corpora)
    return list(islice(chain.from_iterable(pairs), 0, None, stride))
