"""Which of fairseq's many Transformers other code than fairseq's can run."""

from typing import Any

_UNUSUAL = (
    *("no_token_positional_embeddings", "encoder_learned_pos", "decoder_learned_pos"),
    *("layernorm_embedding", "no_scale_embedding", "no_decoder_final_norm"),
    *("no_cross_attention", "cross_self_attention", "adaptive_softmax_cutoff", "base_layers"),
)


def is_plain(model: Any) -> bool:
    """Built as in the first Transformer paper, but for pre-norm and ON-LSTM layers."""
    cfg = model.cfg
    alike = ("embed_dim", "attention_heads", "normalize_before")
    return (
        str(cfg.activation_fn) == "relu"
        and not any(getattr(cfg, option) for option in _UNUSUAL)
        and all(getattr(cfg.encoder, size) == getattr(cfg.decoder, size) for size in alike)
        and cfg.decoder.output_dim == cfg.decoder.embed_dim
    )


def trains_plainly(model: Any) -> bool:
    cfg = model.cfg
    unusual = (
        *(cfg.encoder.layerdrop, cfg.decoder.layerdrop, cfg.quant_noise.pq),
        *(cfg.checkpoint_activations, cfg.offload_activations),
    )
    return is_plain(model) and not any(unusual)
