"""The forward pass of a fairseq Transformer in fewer operations, on the model's own weights.

States are batch first, attention is torch's fused kernel, and its projections are one product.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from mtadapt.encoding.symbols import PAD
from mtadapt.families.fairseq.hybrid.transformer import InPlaceOfAttention


def decoder_states(model: Any, source: Tensor, previous: Tensor) -> Tensor:
    """What the output layer reads. Both sides are padded on the right."""
    memory, is_real = encode(model.encoder, source)
    decoder = model.decoder
    states = embed(decoder, previous)  # (batch, time, width)
    for layer in decoder.layers:
        attention, norm = layer.self_attn, layer.self_attn_layer_norm
        heads = project(attention, before(layer, norm, states), "qkv")
        states = after(layer, norm, states, attend(attention, *heads, mask=None))

        attention, norm = layer.encoder_attn, layer.encoder_attn_layer_norm
        heads = (
            *project(attention, before(layer, norm, states), "q"),
            *project(attention, memory, "kv"),
        )
        states = after(layer, norm, states, attend(attention, *heads, mask=is_real))
        states = feed_forward(layer, states)
    return finish(decoder, states)


def encode(encoder: Any, source: Tensor) -> tuple[Tensor, Tensor]:
    """Give the states, and the mask that attention to them takes."""
    is_real = source.ne(PAD)  # (batch, time)
    mask = is_real[:, None, None]  # (batch, 1, 1, time)
    states = embed(encoder, source)  # (batch, time, width)
    for layer in encoder.layers:
        attention, norm = layer.self_attn, layer.self_attn_layer_norm
        inputs = before(layer, norm, states)
        if isinstance(attention, InPlaceOfAttention):
            change = attention.recurrence(inputs.transpose(0, 1), is_real.T).transpose(0, 1)
        else:
            change = attend(attention, *project(attention, inputs, "qkv"), mask=mask)
        states = feed_forward(layer, after(layer, norm, states, change))
    return finish(encoder, states), mask


def embed(half: Any, tokens: Tensor) -> Tensor:
    states = half.embed_positions(tokens).add(half.embed_tokens(tokens), alpha=half.embed_scale)
    return _drop(half.dropout_module, states)


def project(attention: Any, states: Tensor, parts: str) -> tuple[Tensor, ...]:
    """For each of `parts`, as in "qkv": batch by head by time by width."""
    layers = [getattr(attention, f"{part}_proj") for part in parts]
    shape = (*states.shape[:2], -1, attention.head_dim)
    if len(parts) == 1 or not attention.training:
        # In a step of decoding, joining the weights would cost more than it saves.
        return tuple(layer(states).view(shape).transpose(1, 2) for layer in layers)
    weight = torch.cat([layer.weight for layer in layers])
    joint = functional.linear(states, weight, torch.cat([layer.bias for layer in layers]))
    return tuple(heads.transpose(1, 2) for heads in joint.view(shape).chunk(len(parts), 2))


def attend(attention: Any, *heads: Tensor, mask: Tensor | None) -> Tensor:
    """`mask` is true where a query may look. With none, it looks at no later position."""
    queries, keys, values = heads  # (batch, heads, time, head width)
    dropout = attention.dropout_module.p * attention.training
    if queries.is_cpu and queries.dtype == torch.bfloat16:
        # Here torch's fused kernel is six times slower, and its plain one works in float32.
        mixed = functional.dropout(_attention_weights(queries, keys, mask), dropout) @ values
    else:
        mixed = functional.scaled_dot_product_attention(
            queries, keys, values, mask, dropout, is_causal=mask is None
        )
    output: Tensor = attention.out_proj(mixed.transpose(1, 2).flatten(2))
    return output


def _attention_weights(queries: Tensor, keys: Tensor, mask: Tensor | None) -> Tensor:
    scores = queries @ keys.mT  # (batch, heads, queries, keys)
    allowed = scores.new_ones(scores.shape[-2:]).tril_() if mask is None else mask.to(scores.dtype)
    return allowed.log().add(scores, alpha=queries.shape[-1] ** -0.5).softmax(-1)


def feed_forward(layer: Any, states: Tensor) -> Tensor:
    norm = layer.final_layer_norm
    hidden = layer.fc1(before(layer, norm, states).flatten(0, 1)).relu_()
    change = layer.fc2(_drop(layer.activation_dropout_module, hidden))
    return after(layer, norm, states, change.view(states.shape))


def before(layer: Any, norm: Any, states: Tensor) -> Tensor:
    return _normalise(norm, states) if layer.normalize_before else states


def after(layer: Any, norm: Any, states: Tensor, change: Tensor) -> Tensor:
    states = states + _drop(layer.dropout_module, change)
    return states if layer.normalize_before else _normalise(norm, states)


def finish(half: Any, states: Tensor) -> Tensor:
    return states if half.layer_norm is None else _normalise(half.layer_norm, states)


def _normalise(norm: Any, states: Tensor) -> Tensor:
    return functional.layer_norm(states, norm.normalized_shape, norm.weight, norm.bias, norm.eps)


def _drop(module: Any, states: Tensor) -> Tensor:
    return functional.dropout(states, module.p) if module.training else states
