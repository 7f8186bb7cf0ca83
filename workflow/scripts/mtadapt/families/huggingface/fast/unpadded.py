"""Linear layers that skip a batch's padding, which is a quarter of its sources."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch

_CROSS_ATTENTION = (
    "EncDecAttention.k",
    "EncDecAttention.v",
    "encoder_attn.k_proj",
    "encoder_attn.v_proj",
)
# Between these and the next linear layer, each position is on its own, and so can stay packed.
_INTO_FEED_FORWARD, _OUT_OF_FEED_FORWARD = (".wi", ".wi_0", ".wi_1", ".fc1"), (".wo", ".fc2")


class _Side:
    def __init__(self, is_real: torch.Tensor) -> None:
        self._shape, self._rows = is_real.shape, is_real.flatten().nonzero()[:, 0]
        self._last: tuple[torch.Tensor, torch.Tensor] | None = None

    def packed(self, states: torch.Tensor) -> torch.Tensor:
        """From (batch, time, width) to (pieces, width). Queries, keys and values share a copy."""
        if not self._last or self._last[0] is not states:
            self._last = states, states.flatten(0, 1).index_select(0, self._rows)
        return self._last[1]

    def padded(self, packed: torch.Tensor) -> torch.Tensor:
        states = packed.new_zeros(self._shape.numel(), packed.shape[-1])  # (batch * time, width)
        return states.index_copy_(0, self._rows, packed).view(*self._shape, -1)


class Unpadded:
    def __init__(self, network: Any, linear_layers: Sequence[str]) -> None:
        self._sides: tuple[_Side, _Side] | None = None
        for name in linear_layers:
            side = int("encoder." not in name and not name.endswith(_CROSS_ATTENTION))
            layer = network.get_submodule(name)
            if not name.endswith(_OUT_OF_FEED_FORWARD):
                layer.register_forward_pre_hook(partial(self._pack, side))
            if not name.endswith(_INTO_FEED_FORWARD):
                layer.register_forward_hook(partial(self._pad, side))

    @contextmanager
    def batch(self, real_sources: torch.Tensor, real_targets: torch.Tensor) -> Iterator[None]:
        self._sides = _Side(real_sources), _Side(real_targets)
        try:
            yield
        finally:
            self._sides = None

    def _pack(self, side: int, _: Any, inputs: tuple[torch.Tensor]) -> torch.Tensor | None:
        return self._sides and self._sides[side].packed(inputs[0])

    def _pad(self, side: int, _: Any, __: Any, outputs: torch.Tensor) -> torch.Tensor | None:
        return self._sides and self._sides[side].padded(outputs)
