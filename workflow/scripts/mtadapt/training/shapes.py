"""The few shapes that batches are padded to, as a card replays one graph for each shape."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from mtadapt.models.examples import Shape

MOST_SHAPES = 36
# Beyond this, a batch gets a shape of its own.
_MOST_GROWTH = 2
_SIZES_TO_AN_OCTAVE = 4


class Shapes:
    def __init__(self, expected: Iterable[Shape] = ()) -> None:
        """The shapes are those that pad the `expected` batches least."""
        self._shapes = _merged(Counter(expected))

    def holding(self, needed: Shape) -> Shape:
        large_enough = [
            shape
            for shape in self._shapes
            if all(size >= least for size, least in zip(shape, needed, strict=True))
        ]
        smallest = min(large_enough, key=positions, default=None)
        if smallest and positions(smallest) <= _MOST_GROWTH * positions(needed):
            return smallest
        self._shapes.append(Shape(*map(_rounded_up, needed)))
        return self._shapes[-1]


def positions(shape: Shape) -> int:
    return shape.rows * (shape.source + shape.target)


def _merged(batches: Counter[Shape]) -> list[Shape]:
    """Join the two shapes whose union adds least padding, until few are left."""
    shapes, counts = np.array(list(batches)).reshape(-1, 3), np.array(list(batches.values()))
    while len(shapes) > MOST_SHAPES:
        rows, source, target = (np.maximum.outer(sizes, sizes) for sizes in shapes.T)
        joined = rows * (source + target)  # (shapes, shapes)
        growth = counts * (joined - joined.diagonal())
        added = growth + growth.T
        np.fill_diagonal(added, np.iinfo(added.dtype).max)
        kept, gone = np.unravel_index(added.argmin(), added.shape)
        shapes[kept] = np.maximum(shapes[kept], shapes[gone])
        counts[kept] += counts[gone]
        shapes, counts = np.delete(shapes, gone, 0), np.delete(counts, gone)
    return [Shape(*sizes) for sizes in shapes.tolist()]


def _rounded_up(size: int) -> int:
    """To one of 8, 10, 12, 14, 16, 20 and so on, and so never past a model's power of two."""
    step = max((1 << size.bit_length()) // (2 * _SIZES_TO_AN_OCTAVE), 1)
    return -(-size // step) * step
