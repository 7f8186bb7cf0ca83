"""A pair as a network reads it, and a batch of them as tensors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from mtadapt.encoding.symbols import PAD

NO_LOSS = -100


class Example(NamedTuple):
    source: Sequence[int]
    """What the encoder reads. It is empty for a model that has none."""
    inputs: Sequence[int]
    """What the decoder reads."""
    labels: Sequence[int]
    """The token that follows each of the inputs, or `NO_LOSS` where that is not learnt."""

    @property
    def length(self) -> int:
        """Of its longer side, less one, as an end mark is counted apart."""
        return max(len(self.source), len(self.inputs)) - 1


class Shape(NamedTuple):
    rows: int
    source: int
    target: int

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Shape":
        sources, inputs, _ = zip(*examples, strict=True)
        return cls(len(examples), max(map(len, sources)), max(map(len, inputs)))


class Batch(NamedTuple):
    """Each tensor is (rows, time), and filled on the right with `PAD`, or `NO_LOSS` for labels."""

    source: torch.Tensor
    inputs: torch.Tensor
    labels: torch.Tensor
    unpadded: Shape | None = None
    """If it was padded to one of a few shapes, the shape that it needs."""

    @property
    def is_static(self) -> bool:
        """Its passes may be captured, so they must read no value back and copy none to the card."""
        return self.unpadded is not None

    @property
    def tensors(self) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        return self.source, self.inputs, self.labels

    @property
    def shape(self) -> Shape:
        return Shape(len(self.source), self.source.shape[1], self.inputs.shape[1])

    def to(self, device: torch.device) -> "Batch":
        tensors = [tensor.contiguous() for tensor in self.tensors]
        if device.type == "cuda":
            # A copy from other memory would wait for the card.
            tensors = [tensor.pin_memory() for tensor in tensors]
        source, inputs, labels = (tensor.to(device, non_blocking=True) for tensor in tensors)
        return Batch(source, inputs, labels, self.unpadded)

    def plain(self) -> "Batch":
        """Give it as it would be without a static shape."""
        rows, source, target = self.unpadded or self.shape
        return Batch(
            self.source[:rows, :source], self.inputs[:rows, :target], self.labels[:rows, :target]
        )

    def split(self, parts: int) -> list["Batch"]:
        """The gradients of the parts add up to the batch's."""
        chunks = zip(*(tensor.chunk(parts) for tensor in self.tensors), strict=True)
        return [Batch(source, inputs, labels, self.unpadded) for source, inputs, labels in chunks]


def collate(examples: Sequence[Example], shape: Shape | None = None) -> Batch:
    """Give a batch that is just large enough, or a static one of that `shape`."""
    needed = Shape.of(examples)
    rows, source_length, target_length = shape or needed
    # A spare row repeats a real one, as attention to nothing but padding is undefined.
    spare = [examples[0]._replace(labels=())] * (rows - len(examples))
    sources, inputs, labels = zip(*examples, *spare, strict=True)
    return Batch(
        _table(sources, source_length, PAD),
        _table(inputs, target_length, PAD),
        _table(labels, target_length, NO_LOSS),
        needed if shape else None,
    )


def _table(rows: Sequence[Sequence[int]], length: int, filler: int) -> torch.Tensor:
    table = np.full((len(rows), length), filler, np.int64)
    for row, ids in zip(table, rows, strict=True):
        row[: len(ids)] = ids
    return torch.from_numpy(table)
