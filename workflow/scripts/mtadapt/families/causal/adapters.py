"""A checkpoint of this family: what LoRA has added to the base's weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import torch

from mtadapt.models.torch_files import read_tensors, write_tensors
from mtadapt.store.files import FORMAT_VERSION, check_format

Factors = tuple[torch.Tensor, torch.Tensor]
"""`down` (rank, inputs) and `up` (outputs, rank). A layer's weight gains `up @ down`."""


@dataclass(frozen=True)
class Adapter:
    base: str
    """The digest of its `Base`."""
    name: str
    """The base's, for messages."""
    factors: dict[str, Factors]
    """By layer. The first ancestor has none."""

    @classmethod
    def read(cls, path: Path) -> Self:
        content = read_tensors(path)
        check_format(content.pop("format"), path)
        return cls(**content)

    def write(self, path: Path) -> None:
        write_tensors({**vars(self), "format": FORMAT_VERSION}, path)

    @property
    def rank(self) -> int:
        return max((len(down) for down, _ in self.factors.values()), default=0)


def average(snapshots: Sequence[Path], last: Path, destination: Path) -> None:
    """Set the factors side by side, as the mean of each would not give the models' mean."""
    adapters = list(map(Adapter.read, snapshots))
    factors = {}
    for layer in adapters[0].factors:
        downs, ups = zip(*(adapter.factors[layer] for adapter in adapters), strict=True)
        factors[layer] = (torch.cat(downs), torch.cat(ups, 1) / len(adapters))
    replace(adapters[0], factors=factors).write(destination)
