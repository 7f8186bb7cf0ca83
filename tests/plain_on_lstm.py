"""The ON-LSTM as its equations have it, one word at a time. The benchmarks use it too."""

import torch


def plain_on_lstm(layer, sentence):
    outputs = torch.stack(list(_states(layer, 0, sentence)))
    if len(layer.bias) == 1:
        return outputs
    return outputs + torch.stack(list(_states(layer, 1, sentence.flip(0)))).flip(0)


def _states(layer, direction, sentence):
    width, chunk = sentence.shape[-1], layer.chunk_size
    state = cell = sentence.new_zeros(width)
    for word in sentence:
        gates = word @ layer.from_input[direction] + state @ layer.from_state[direction]
        master_f, master_i, f, i, o, candidate = (gates + layer.bias[direction, 0]).split(
            [width // chunk, width // chunk, width, width, width, width]
        )
        master_f = master_f.softmax(0).cumsum(0).repeat_interleave(chunk)
        master_i = 1 - master_i.softmax(0).cumsum(0).repeat_interleave(chunk)
        w = master_f * master_i
        forget, take = f.sigmoid() * w + (master_f - w), i.sigmoid() * w + (master_i - w)
        cell = forget * cell + take * candidate.tanh()
        state = o.sigmoid() * cell.tanh()
        yield state
