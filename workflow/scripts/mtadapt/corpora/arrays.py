"""NumPy files, written whole or a batch at a time, and read only where they are needed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from mtadapt.store.files import atomic_path


@contextmanager
def appending_to(
    path: Path, dtype: DTypeLike, shape: tuple[int, ...]
) -> Iterator[Callable[[NDArray[Any]], object]]:
    """Plain writes report a full disk, where a memory map would kill the process."""
    descr = np.lib.format.dtype_to_descr(np.dtype(dtype))
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        header = {"descr": descr, "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(file, header)
        yield lambda rows: file.write(rows.astype(dtype, copy=False).tobytes())


def save_array(path: Path, array: NDArray[Any]) -> None:
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        np.save(file, array)


def mapped(path: Path) -> NDArray[Any]:
    """A plain view is sliced several times faster than a memmap."""
    return np.asarray(np.load(path, mmap_mode="r"))


def read_rows(path: Path, start: int, count: int) -> NDArray[Any]:
    return np.array(mapped(path)[start : start + count])
