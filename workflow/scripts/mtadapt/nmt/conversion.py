"""From a fairseq model on the CPU to a CTranslate2 folder."""

import copy
from pathlib import Path
from typing import Any

from ctranslate2.converters.fairseq import set_transformer_decoder, set_transformer_encoder
from ctranslate2.specs import TransformerEncoderModelSpec, TransformerEncoderSpec, TransformerSpec

from mtadapt.encoding.symbols import EOS, Symbols
from mtadapt.nmt.hybrid import HybridTransformer
from mtadapt.nmt.shapes import is_plain
from mtadapt.store.files import atomic_path, remove


def is_convertible(model: Any) -> bool:
    """fairseq decodes any other."""
    return is_plain(model) and not isinstance(model, HybridTransformer)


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
    # A crash may have come after an earlier conversion.
    remove(destination)
    with atomic_path(destination) as scratch:
        scratch.mkdir()
        spec.save(str(scratch))
