"""The stored similarity of each pair's sides, from 0 to 1."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.arrays import save_array

_FILE = "similarities.npy"


def write_similarities(folder: Path, cosines: Iterable[NDArray[np.float32]]) -> None:
    save_array(folder / _FILE, np.concatenate([np.empty(0, np.float32), *cosines]).clip(0, 1))


def read_similarities(shards: Iterable[Path]) -> NDArray[np.float32]:
    return np.concatenate([np.load(shard / _FILE) for shard in shards])
