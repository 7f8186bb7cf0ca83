"""From a fairseq model on the CPU to a CTranslate2 folder."""

import copy
from pathlib import Path
from typing import Any

from ctranslate2.converters.fairseq import set_transformer_decoder, set_transformer_encoder
from ctranslate2.specs import TransformerEncoderModelSpec, TransformerEncoderSpec, TransformerSpec

from mtadapt.encoding.symbols import EOS, Symbols
from mtadapt.nmt.hybrid import HybridTransformer
from mtadapt.store.files import atomic_path

_UNUSUAL = (
    *("no_token_positional_embeddings", "encoder_learned_pos", "decoder_learned_pos"),
    *("layernorm_embedding", "no_scale_embedding", "no_decoder_final_norm"),
    *("no_cross_attention", "cross_self_attention", "adaptive_softmax_cutoff", "base_layers"),
)


def is_convertible(model: Any) -> bool:
    """Only the plain Transformer. fairseq decodes any other."""
    cfg = model.cfg
    alike = ("embed_dim", "attention_heads", "normalize_before")
    return (
        not isinstance(model, HybridTransformer)
        and str(cfg.activation_fn) == "relu"
        and not any(getattr(cfg, option) for option in _UNUSUAL)
        and all(getattr(cfg.encoder, size) == getattr(cfg.decoder, size) for size in alike)
        and cfg.decoder.output_dim == cfg.decoder.embed_dim
    )


def convert(model: Any, symbols: Symbols, destination: Path) -> None:
    model = copy.deepcopy(model).requires_grad_(False)
    encoder, decoder = model.encoder, model.decoder
    spec = TransformerSpec.from_config(
        (len(encoder.layers), len(decoder.layers)),
        decoder.layers[0].self_attn.num_heads,
        pre_norm=decoder.layers[0].normalize_before,
    )
    set_transformer_encoder(spec.encoder, encoder)
    set_transformer_decoder(spec.decoder, decoder)
    spec.register_source_vocabulary(list(symbols.source))
    spec.register_target_vocabulary(list(symbols.target))
    spec.config.decoder_start_token = symbols.target[EOS]
    spec.config.add_source_eos = True
    _save(spec, destination)


def convert_encoder(model: Any, symbols: Symbols, destination: Path) -> None:
    encoder = copy.deepcopy(model.encoder).requires_grad_(False)
    layer = encoder.layers[0]
    spec = TransformerEncoderModelSpec(
        TransformerEncoderSpec(
            len(encoder.layers), layer.self_attn.num_heads, pre_norm=layer.normalize_before
        )
    )
    set_transformer_encoder(spec.encoder, encoder)
    spec.register_vocabulary(list(symbols.source))
    _save(spec, destination)


def _save(spec: Any, destination: Path) -> None:
    spec.validate()
    spec.optimize()
    with atomic_path(destination) as scratch:
        scratch.mkdir()
        spec.save(str(scratch))
