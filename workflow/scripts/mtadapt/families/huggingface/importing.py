"""Reading a model's weights as transformers saved them, without running any code of theirs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from mtadapt.families.huggingface.architectures import T5_AND_ITS_KIN
from mtadapt.families.huggingface.checkpoints import OUTPUT_BIAS, Checkpoint, Weights
from mtadapt.models.control_tokens import CONTROL_TOKENS, ControlTokens
from mtadapt.models.limits import POSITIONS
from mtadapt.models.protocols import Dimensions, Stack
from mtadapt.models.transformers_library import load_network, transformers
from mtadapt.store.files import Json

# These name a place in the store, and rows that we move.
_NOT_KEPT = ("_name_or_path", "forced_bos_token_id", "forced_eos_token_id")
# mBART's table of positions starts with two that it never uses.
_UNUSED_POSITIONS = 2


def import_weights(
    name: str, files: Path, tokeniser: Json, symbols: Sequence[str], destination: Path
) -> Dimensions:
    """The tokeniser's `rows` are the symbols in the model's own order, and `symbols` in ours."""
    rows, controls = tokeniser["rows"], ControlTokens(**tokeniser[CONTROL_TOKENS])
    network = load_network(transformers.AutoModelForSeq2SeqLM, name, files, "float32")
    config = {key: value for key, value in network.config.to_dict().items() if key not in _NOT_KEPT}
    weights = _weights_of(network)
    if "max_position_embeddings" in config:
        config["max_position_embeddings"] = max(config["max_position_embeddings"], POSITIONS)
        weights = _with_positions(weights, config["model_type"], config["max_position_embeddings"])
    checkpoint = Checkpoint(config, weights, rows, 0, [], controls).for_symbols(symbols)
    original = sum(not symbol.startswith("<slot ") for symbol in symbols)
    replace(checkpoint, original=original).write(destination)
    return dimensions_of(config)


def _weights_of(network: Any) -> Weights:
    weights = {name: weight.detach() for name, weight in network.named_parameters()}
    bias = getattr(network, OUTPUT_BIAS, None)
    return weights if bias is None else weights | {OUTPUT_BIAS: bias}


def layers_key(config: Json, stack: Stack) -> str:
    if config["model_type"] in T5_AND_ITS_KIN:
        return {"encoder": "num_layers", "decoder": "num_decoder_layers"}[stack]
    return f"{stack}_layers"


def dimensions_of(config: Json) -> Dimensions:
    layers = layers_key(config, "encoder"), layers_key(config, "decoder")
    if config["model_type"] in T5_AND_ITS_KIN:
        sizes = ("d_ff", "num_heads")
    else:
        sizes = ("encoder_ffn_dim", "encoder_attention_heads")
    return Dimensions(*(config[name] for name in (*layers, "d_model", *sizes)))


def _with_positions(weights: Weights, kind: str, positions: int) -> Weights:
    """Marian has 512, which a primed sentence can pass. Its sinusoids are simply computed anew."""
    tables = [name for name in weights if name.endswith("embed_positions.weight")]
    if kind != "mbart":
        return {name: weight for name, weight in weights.items() if name not in tables}
    rows = torch.arange(positions + _UNUSED_POSITIONS)
    return weights | {
        name: weights[name][rows.clamp(max=len(weights[name]) - 1)] for name in tables
    }
