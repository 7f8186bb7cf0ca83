"""What a sentence model gives, for searching and for aligning."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Embedding(NamedTuple):
    sentence: Floats  # (width,)
    tokens: Floats  # (tokens, width)


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))
