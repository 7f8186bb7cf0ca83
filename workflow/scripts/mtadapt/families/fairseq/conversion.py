"""From a fairseq model on the CPU to CTranslate2's description of it."""

import copy
from typing import Any

from ctranslate2.converters.fairseq import set_transformer_decoder, set_transformer_encoder
from ctranslate2.specs import TransformerEncoderModelSpec, TransformerEncoderSpec, TransformerSpec

from mtadapt.encoding.symbols import EOS


def translator_spec(model: Any) -> Any:
    model = copy.deepcopy(model).requires_grad_(False)
    encoder, decoder = model.encoder, model.decoder
    spec = TransformerSpec.from_config(
        (len(encoder.layers), len(decoder.layers)),
        decoder.layers[0].self_attn.num_heads,
        pre_norm=decoder.layers[0].normalize_before,
    )
    set_transformer_encoder(spec.encoder, encoder)
    set_transformer_decoder(spec.decoder, decoder)
    spec.register_source_vocabulary(encoder.dictionary.symbols)
    spec.register_target_vocabulary(decoder.dictionary.symbols)
    spec.config.decoder_start_token = decoder.dictionary[EOS]
    spec.config.add_source_eos = True
    return spec


def encoder_spec(model: Any) -> Any:
    encoder = copy.deepcopy(model.encoder).requires_grad_(False)
    layer = encoder.layers[0]
    spec = TransformerEncoderModelSpec(
        TransformerEncoderSpec(
            len(encoder.layers), layer.self_attn.num_heads, pre_norm=layer.normalize_before
        )
    )
    set_transformer_encoder(spec.encoder, encoder)
    spec.register_vocabulary(encoder.dictionary.symbols)
    return spec
