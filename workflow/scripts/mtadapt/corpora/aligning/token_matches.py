"""Tokens that are each other's nearest, which show where a sentence's words went."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.aligning.search import Link
from mtadapt.corpora.aligning.sides import Side

SENTENCES_AROUND = 4


def token_matches(first: Side, second: Side, links: Sequence[Link]) -> NDArray[np.int64]:
    """For each match near these links, its two sentences. They are in the first side's order."""
    forth = _nearest(first, second, links)
    back = _nearest(second, first, [Link(link.second, link.first) for link in links])
    mutual = np.flatnonzero(back[forth] == np.arange(len(forth)))
    sides = ((first, mutual), (second, forth[mutual]))
    sentences = [side.token_starts().searchsorted(tokens, "right") - 1 for side, tokens in sides]
    return np.column_stack(sentences)


def _nearest(side: Side, other: Side, links: Sequence[Link]) -> NDArray[np.int64]:
    """For each token, the number of its nearest on the other side."""
    found, starts = [], other.token_starts()
    for ours, theirs in links:
        if ours:
            window = range(max(theirs.start - SENTENCES_AROUND, 0), theirs.stop + SENTENCES_AROUND)
            similarities = side.tokens(ours) @ other.tokens(window).T
            found.append(starts[window.start] + similarities.argmax(1))
    return np.concatenate(found)
