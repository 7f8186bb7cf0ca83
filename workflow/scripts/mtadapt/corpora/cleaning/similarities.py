"""The stored similarity of each pair's sides, from 0 to 1."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mtadapt.store.files import atomic_path

_FILE = "similarities.npy"


def write_similarities(folder: Path, cosines: Iterable[NDArray[np.float32]]) -> None:
    with atomic_path(folder / _FILE) as scratch, scratch.open("wb") as file:
        np.save(file, np.concatenate([np.empty(0, np.float32), *cosines]).clip(0, 1))


def read_similarities(shards: Iterable[Path]) -> NDArray[np.float32]:
    return np.concatenate([np.load(shard / _FILE) for shard in shards])
