"""The ordered-neurons LSTM of Shen et al. (2019)."""

import torch
from torch import Tensor, nn


class OrderedNeurons(nn.Module):
    """One layer. Its directions run side by side, and their outputs are added."""

    def __init__(self, width: int, chunk_size: int, bidirectional: bool) -> None:
        super().__init__()
        self.chunks, self.chunk_size = width // chunk_size, chunk_size
        directions, bound = 1 + bidirectional, width**-0.5
        # Columns: master forget and input gates; forget, input and output gates; the candidate.
        self._sections = [2 * self.chunks, 3 * width, width]
        shape = (directions, width, sum(self._sections))
        self.from_input = nn.Parameter(torch.empty(shape).uniform_(-bound, bound))
        self.from_state = nn.Parameter(torch.empty(shape).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(directions, 1, shape[-1]))

    def forward(self, inputs: Tensor, is_real: Tensor) -> Tensor:
        """Read `inputs` (time, batch, width), where `is_real` (time, batch) is no padding."""
        steps, batch, width = inputs.shape
        inputs, is_real = self._in_each_direction(inputs), self._in_each_direction(is_real)
        projected = torch.baddbmm(self.bias, inputs.flatten(1, 2), self.from_input)
        state = inputs.new_zeros(len(inputs), batch, width)  # (directions, batch, width)
        cell = state.view(-1, batch, self.chunks, self.chunk_size)
        states = []
        for from_input, kept in zip(
            torch.unflatten(projected, 1, (steps, batch)).unbind(1),
            is_real[..., None, None].unbind(1),
            strict=True,
        ):
            state, cell = self._step(torch.baddbmm(from_input, state, self.from_state), cell, kept)
            states.append(state)
        onward, *backward = torch.stack(states, dim=1).unbind()
        return onward + backward[0].flip(0) if backward else onward

    def _step(self, gates: Tensor, cell: Tensor, kept: Tensor) -> tuple[Tensor, Tensor]:
        masters, ordinary, candidate = torch.split(gates, self._sections, dim=-1)
        masters = torch.unflatten(masters, -1, (2, self.chunks))
        cumax = masters.softmax(-1, dtype=cell.dtype).cumsum(-1)
        master_forget, not_master_input = cumax[..., None].unbind(2)
        master_input = 1 - not_master_input
        overlap = master_forget * master_input
        # (directions, batch, 3, chunks, chunk size)
        opened = torch.unflatten(ordinary.sigmoid(), -1, (3, *cell.shape[2:]))
        forget, take, output = opened.unbind(2)
        forget = torch.addcmul(master_forget - overlap, forget, overlap)
        take = torch.addcmul(master_input - overlap, take, overlap)
        # Padding empties the cell, so a sentence starts from nothing at either end.
        cell = torch.addcmul(forget * cell, take, candidate.tanh().view(cell.shape)) * kept
        return (output * cell.tanh()).flatten(2), cell

    def _in_each_direction(self, sequence: Tensor) -> Tensor:
        return torch.stack([sequence, sequence.flip(0)][: len(self.bias)])
