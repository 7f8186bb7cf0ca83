"""From a checkpoint to CTranslate2's description of it, in our symbols."""

from dataclasses import asdict
from typing import Any

from ctranslate2.converters import transformers as loaders
from ctranslate2.specs import TransformerEncoderModelSpec

from mtadapt.families.huggingface.architectures import T5_AND_ITS_KIN
from mtadapt.families.huggingface.checkpoints import OUTPUT_BIAS, Checkpoint
from mtadapt.models.control_tokens import CONTROL_TOKENS

_LOADERS = {
    "t5": loaders.T5Loader,
    "mt5": loaders.MT5Loader,
    "umt5": loaders.UMT5Loader,
    "m2m_100": loaders.M2M100Loader,
    "mbart": loaders.BartLoader,
    # Marian's own loader drops the last row, taking it for padding, which we have moved.
    "marian": loaders.BartLoader,
}
_NEVER = -1e9


def converted_spec(checkpoint: Checkpoint, encoder_only: bool) -> Any:
    network, kind = checkpoint.network().requires_grad_(False), checkpoint.config["model_type"]
    network.config.normalize_before = network.config.normalize_embedding = kind == "mbart"
    spec = _LOADERS[kind]().get_model_spec(network)
    if encoder_only:
        spec = TransformerEncoderModelSpec(spec.encoder)
        spec.register_vocabulary(checkpoint.symbols)
    else:
        bias = checkpoint.weights.get(OUTPUT_BIAS, 0) + _NEVER * checkpoint.unwritten()
        spec.decoder.projection.bias = bias.flatten()
        spec.register_source_vocabulary(checkpoint.symbols)
        spec.register_target_vocabulary(checkpoint.symbols)
        spec.config.decoder_start_token = checkpoint.controls.before_target[0]
    if kind in T5_AND_ITS_KIN:
        spec.config.layer_norm_epsilon = network.config.layer_norm_epsilon
    spec.config.add_attribute(CONTROL_TOKENS, asdict(checkpoint.controls))
    return spec
