"""The best chain of links through two documents, by dynamic programming within a band."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.embeddings import Floats

Shape = tuple[int, int]
"""How many sentences a link takes from each side."""
Gains = Callable[[range, range], Floats]
"""By shape, row and column: the gain of the link that ends after so many sentences of each side."""

ROWS_AT_ONCE = 32
_OMISSIONS = [(1, 0), (0, 1)]


class Link(NamedTuple):
    """Sentences that translate each other. In an omission, one side is empty."""

    first: range
    second: range


class Band(NamedTuple):
    """For each number of the first side's sentences, the least and most of the second's."""

    lows: NDArray[np.int64]
    highs: NDArray[np.int64]

    @classmethod
    def whole(cls, rows: int, columns: int) -> Self:
        return cls(np.zeros(rows + 1, np.int64), np.full(rows + 1, columns))

    @classmethod
    def around(cls, links: Sequence[Link], size: Shape, radius: int, scale: int = 1) -> Self:
        """The links may be of documents that are `scale` times shorter."""
        ends = np.array([(0, 0), *((link.first.stop, link.second.stop) for link in links)]) * scale
        rows, columns = np.arange(size[0] + 1), ends[:, 1]
        before = (ends[:, 0].searchsorted(rows - radius) - 1).clip(0)
        after = ends[:, 0].searchsorted(rows + radius, "right").clip(max=len(ends) - 1)
        return cls((columns[before] - radius).clip(0), (columns[after] + radius).clip(max=size[1]))


def best_links(band: Band, shapes: Sequence[Shape], gains: Gains) -> list[Link]:
    """An omission gains nothing."""
    moves = np.array([_OMISSIONS[0], *shapes])
    reach = int(moves.max())
    totals, low = np.full((reach, reach), -np.inf), 0
    choices: list[tuple[int, NDArray[np.int8]]] = []
    for start in range(0, len(band.lows), ROWS_AT_ONCE):
        rows = range(start, min(start + ROWS_AT_ONCE, len(band.lows)))
        columns = range(band.lows[start], band.highs[rows[-1]] + 1)
        carried, low = totals[-reach:, columns.start - low :], columns.start
        totals = np.full((reach + len(rows), reach + len(columns)), -np.inf)
        totals[:reach, : carried.shape[1]] = carried
        link_gains = gains(rows, columns)  # (shapes, rows, columns)
        from_columns = reach + np.arange(len(columns)) - moves[:, 1:]  # (moves, columns)
        for row in range(len(rows)):
            candidates = totals[reach + row - moves[:, :1], from_columns]
            candidates[1:] += link_gains[:, row]
            best, choice = candidates.max(0), candidates.argmax(0).astype(np.int8)
            if start + row == 0:
                best[0] = 0
            totals[reach + row, reach:] = with_omissions = np.maximum.accumulate(best)
            choice[with_omissions > best] = -1
            choices.append((low, choice))
    return _traced(choices, [_OMISSIONS[0], *shapes, _OMISSIONS[1]], int(band.highs[-1]))


def _traced(
    choices: Sequence[tuple[int, NDArray[np.int8]]], moves: Sequence[Shape], column: int
) -> list[Link]:
    links, row = [], len(choices) - 1
    while row or column:
        low, choice = choices[row]
        up, left = moves[choice[column - low]]
        links.append(Link(range(row - up, row), range(column - left, column)))
        row, column = row - up, column - left
    return links[::-1]
