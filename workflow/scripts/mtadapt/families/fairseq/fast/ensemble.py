"""What fairseq's beam search asks of its models, with far less copying at each step.

A sentence's beams share one copy of the source's keys and values, and one cache of their own.
"""

from typing import Any

import torch
from torch import Tensor

from mtadapt.families.fairseq.compat import fairseq
from mtadapt.families.fairseq.fast import layers as fused
from mtadapt.families.fairseq.fast.beam_cache import Ancestry

_Stock: Any = fairseq.sequence_generator.EnsembleModel


class _Member:
    """One model, part of the way through one batch."""

    def __init__(self, model: Any, source: Tensor, ancestry: Ancestry) -> None:
        self._decoder, self._ancestry = model.decoder, ancestry
        memory, self._is_real = fused.encode(model.encoder, source)
        # Both are sentence by layer by keys and values by head by time by width.
        self._memory = torch.stack(
            [
                torch.stack(fused.project(layer.encoder_attn, memory, "kv"), 1)
                for layer in self._decoder.layers
            ],
            1,
        )
        self._past = self._memory[..., :0, :]

    def next_logits(self, tokens: Tensor, is_ancestor: Tensor) -> Tensor:
        decoder, ancestry = self._decoder, self._ancestry
        self._is_real, self._memory = map(ancestry.without_finished, (self._is_real, self._memory))
        self._past = ancestry.with_room(self._past)
        pasts = self._past[..., : is_ancestor.shape[-1], :].movedim(0, 2)
        position = decoder.embed_positions(tokens[:1], incremental_state={})
        last = decoder.embed_tokens(ancestry.by_place(tokens[:, -1]))
        states, newest = position.add(last, alpha=decoder.embed_scale), -ancestry.beam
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
        logits: Tensor = decoder.output_projection(states)
        return logits


class FusedEnsemble(_Stock):  # type: ignore[misc]
    def set_decoder_beam_size(self, beam_size: int) -> None:
        self._beam = beam_size

    def forward_encoder(self, net_input: dict[str, Tensor]) -> list[_Member]:
        source = net_input["src_tokens"]
        self._ancestry = Ancestry(len(source), self._beam, source.device)
        return [_Member(model, source, self._ancestry) for model in self.models]

    def reorder_encoder_out(self, members: list[_Member], new_order: Tensor) -> list[_Member]:
        """fairseq calls this once before each step."""
        self._ancestry.follow(new_order)
        return members

    def reorder_incremental_state(self, *_: object) -> None:
        """The members hold their own."""

    def forward_decoder(
        self, tokens: Tensor, members: list[_Member], _: object, temperature: float
    ) -> tuple[Tensor, None]:
        is_ancestor = self._ancestry.mask()
        logits = (member.next_logits(tokens, is_ancestor) for member in members)
        first, *others = (each if temperature == 1 else each / temperature for each in logits)
        if not others:
            return first.log_softmax(-1), None
        total = first.softmax(-1)
        for each in others:
            total += each.softmax(-1)
        # A forced prefix may be unlikely, but must stay possible.
        return total.div_(len(members)).clamp_(min=torch.finfo(total.dtype).tiny).log_(), None
