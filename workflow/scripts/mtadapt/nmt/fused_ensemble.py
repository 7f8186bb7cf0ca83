"""What fairseq's beam search asks of its models, with far less copying at each step.

A sentence's beams share one copy of the source's keys and values.
"""

from typing import Any

import torch
from torch import Tensor

from mtadapt.nmt import fused
from mtadapt.nmt.compat import fairseq

_Stock: Any = fairseq.sequence_generator.EnsembleModel


class _Member:
    """One model, part of the way through one batch."""

    def __init__(self, model: Any, source: Tensor) -> None:
        self._decoder = model.decoder
        memory, self._is_real = fused.encode(model.encoder, source)
        self._memories = [
            torch.stack(fused.project(layer.encoder_attn, memory, "kv"))
            for layer in self._decoder.layers
        ]
        self._past: Tensor | None = None
        """Step by hypothesis by layer by key and value. The last step is yet to be filled."""

    def follow(self, parents: Tensor, beam: int) -> None:
        """Go on with these hypotheses, of which each unfinished sentence has `beam`."""
        steps = 0 if self._past is None else len(self._past)
        layers, (_, _, heads, _, width) = len(self._memories), self._memories[0].shape
        past = self._memories[0].new_empty(steps + 1, len(parents), layers, 2, heads, width)
        if self._past is not None:
            torch.index_select(self._past, 1, parents, out=past[:steps])
        self._past = past
        if len(parents) < beam * len(self._is_real):
            sentences = parents[::beam] // beam
            self._is_real = self._is_real[sentences]
            self._memories = [memory.index_select(1, sentences) for memory in self._memories]

    def next_logits(self, tokens: Tensor) -> Tensor:
        assert self._past is not None
        decoder, sentences = self._decoder, len(self._is_real)
        position = decoder.embed_positions(tokens[:1], incremental_state={})
        states = position.add(decoder.embed_tokens(tokens[:, -1:]), alpha=decoder.embed_scale)
        pasts = self._past.permute(2, 3, 1, 4, 0, 5)
        for layer, past, memory in zip(decoder.layers, pasts, self._memories, strict=True):
            attention, norm = layer.self_attn, layer.self_attn_layer_norm
            inputs = fused.before(layer, norm, states)
            query, past[0, :, :, -1:], past[1, :, :, -1:] = fused.project(attention, inputs, "qkv")
            states = fused.after(layer, norm, states, fused.attend(attention, query, *past))

            attention, norm = layer.encoder_attn, layer.encoder_attn_layer_norm
            inputs = fused.before(layer, norm, states).view(sentences, -1, states.shape[-1])
            queries = fused.project(attention, inputs, "q")
            change = fused.attend(attention, *queries, *memory, attn_mask=self._is_real)
            states = fused.after(layer, norm, states, change.view(states.shape))
            states = fused.feed_forward(layer, states)
        logits: Tensor = decoder.output_projection(fused.finish(decoder, states)[:, 0])
        return logits


class FusedEnsemble(_Stock):  # type: ignore[misc]
    def set_decoder_beam_size(self, beam_size: int) -> None:
        self._beam = beam_size

    def forward_encoder(self, net_input: dict[str, Tensor]) -> list[_Member]:
        return [_Member(model, net_input["src_tokens"]) for model in self.models]

    def reorder_encoder_out(self, members: list[_Member], new_order: Tensor) -> list[_Member]:
        """fairseq calls this once before each step."""
        for member in members:
            member.follow(new_order, self._beam)
        return members

    def reorder_incremental_state(self, *_: object) -> None:
        """The members hold their own."""

    def forward_decoder(
        self, tokens: Tensor, members: list[_Member], _: object, temperature: float
    ) -> tuple[Tensor, None]:
        logits = (member.next_logits(tokens) for member in members)
        first, *others = (each if temperature == 1 else each / temperature for each in logits)
        if not others:
            return first.log_softmax(-1), None
        total = first.softmax(-1)
        for each in others:
            total += each.softmax(-1)
        # A forced prefix may be unlikely, but must stay possible.
        return total.div_(len(members)).clamp_(min=torch.finfo(total.dtype).tiny).log_(), None
