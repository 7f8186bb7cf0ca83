"""A fairseq network's steps of decoding, with far less copying than fairseq's own.

A sentence's beams share one copy of the source's keys and values, and one cache of their own.
"""

from typing import Any

import torch
from torch import Tensor

from mtadapt.encoding.symbols import EOS
from mtadapt.families.fairseq.fast import layers as fused
from mtadapt.families.fairseq.fast.beam_cache import Ancestry
from mtadapt.models.limits import POSITIONS


class FusedStepper:
    def __init__(self, network: Any, source: Tensor, beam: int) -> None:
        self._decoder, self._ancestry = network.decoder, Ancestry(len(source), beam, source.device)
        memory, self._is_real = fused.encode(network.encoder, source)
        self._positions = self._decoder.embed_positions(source.new_full((1, POSITIONS), EOS))[0]
        # Both caches are (sentences, layers, keys and values, heads, entries, head width).
        self._memory = torch.stack(
            [
                torch.stack(fused.project(layer.encoder_attn, memory, "kv"), 1)
                for layer in self._decoder.layers
            ],
            1,
        )
        self._past = self._memory[..., :0, :]

    def reorder(self, rows: Tensor) -> None:
        self._ancestry.follow(rows)

    def step(self, written: Tensor) -> Tensor:
        decoder, ancestry = self._decoder, self._ancestry
        rows, length = written.shape
        pieces = written[:, -1] if length else written.new_full((rows,), EOS)
        is_ancestor = ancestry.mask()  # (sentences, 1, beam, entries)
        self._is_real, self._memory = map(ancestry.without_finished, (self._is_real, self._memory))
        self._past = ancestry.with_room(self._past)
        pasts = self._past[..., : is_ancestor.shape[-1], :].movedim(0, 2)
        last = decoder.embed_tokens(ancestry.by_place(pieces))  # (sentences, beam, width)
        states, newest = (
            self._positions[length].add(last, alpha=decoder.embed_scale),
            -ancestry.beam,
        )
        for layer, (keys, values), memory in zip(
            decoder.layers, pasts, self._memory.movedim(0, 2), strict=True
        ):
            attention, norm = layer.self_attn, layer.self_attn_layer_norm
            heads = fused.project(attention, fused.before(layer, norm, states), "qkv")
            queries, keys[:, :, newest:], values[:, :, newest:] = heads
            change = fused.attend(attention, queries, keys, values, mask=is_ancestor)
            states = fused.after(layer, norm, states, change)

            attention, norm = layer.encoder_attn, layer.encoder_attn_layer_norm
            (queries,) = fused.project(attention, fused.before(layer, norm, states), "q")
            change = fused.attend(attention, queries, *memory, mask=self._is_real)
            states = fused.feed_forward(layer, fused.after(layer, norm, states, change))
        states = ancestry.by_hypothesis(fused.finish(decoder, states))
        logits: Tensor = decoder.output_projection(states)  # (rows, symbols)
        return logits
