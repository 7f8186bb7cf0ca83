"""Putting sentences of like length into batches."""

from collections.abc import Callable, Hashable, Iterable, Sequence

import numpy as np

from mtadapt.encoding.pairs import Ids
from mtadapt.encoding.symbols import PAD


def grouped(rows: Iterable[int], key: Callable[[int], Hashable]) -> list[list[int]]:
    """The rows that share each key, in the order in which the keys first come."""
    groups: dict[Hashable, list[int]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return list(groups.values())


def by_length(lengths: Sequence[int], batch_tokens: int) -> list[Ids]:
    """Positions in `lengths`, in batches of like length. An end mark counts as a token."""
    sizes = np.array(lengths, np.int64) + 1
    order = sizes.argsort(kind="stable")
    return filled(order, sizes[order], batch_tokens)


def filled(rows: Ids, rising_sizes: Ids, batch_tokens: int) -> list[Ids]:
    """Each batch takes as many rows as fit, padded to its longest."""
    batches, start = [], 0
    while start < len(rows):
        sizes = rising_sizes[start : start + batch_tokens // rising_sizes[start]]
        count = max(int((np.arange(1, len(sizes) + 1) * sizes <= batch_tokens).sum()), 1)
        batches.append(rows[start : start + count])
        start += count
    return batches


def padded(sentences: Sequence[Sequence[int]], filler: int = PAD) -> Ids:
    """Return a table (sentences, longest), in which `filler` follows the shorter ones."""
    table = np.full((len(sentences), max(map(len, sentences))), filler, np.int64)
    for row, sentence in zip(table, sentences, strict=True):
        row[: len(sentence)] = sentence
    return table
