"""From a base and its adapter to CTranslate2's description of the merged model."""

import gc
from typing import Any

import torch
from ctranslate2.converters import transformers as loaders

from mtadapt.families.causal.adapters import Adapter
from mtadapt.families.causal.base import Base

# The contract test holds each of these to transformers. Other kinds are searched in torch.
_LOADERS = {
    "llama": loaders.LlamaLoader,
    "mistral": loaders.MistralLoader,
    "qwen2": loaders.Qwen2Loader,
    "qwen3": loaders.Qwen3Loader,
    "gemma": loaders.GemmaLoader,
    "gemma2": loaders.Gemma2Loader,
    "gemma3_text": loaders.Gemma3Loader,
}
_MOST_IN_FLOAT32 = 1e9


@torch.no_grad()
def converted_spec(base: Base, adapter: Adapter) -> Any | None:
    """Its tokens are the numbers of the model's rows."""
    loader = _LOADERS.get(base.config.model_type)
    if not loader:
        return None
    network = base.network().requires_grad_(False)
    # Float16 has three more bits than bfloat16, in which much of a small change would be lost.
    is_kept = network.dtype is torch.float32 and base.parameters <= _MOST_IN_FLOAT32
    dtype = torch.float32 if is_kept else torch.float16
    for name, weight in network.named_parameters():
        if factors := adapter.factors.get(name.removesuffix(".weight")):
            down, up = factors
            weight.data = torch.addmm(weight.float(), up, down)
        weight.data = weight.to(dtype)
    # Gemma's loader looks for this where transformers once kept it.
    network.config.rope_theta = network.config.rope_parameters.get("rope_theta")
    # The loaders collect garbage after each layer, which takes seconds if they see all objects.
    gc.freeze()
    try:
        spec = loader().get_model_spec(network)
    except NotImplementedError:
        # Such as a way of scaling positions that CTranslate2 lacks
        return None
    finally:
        gc.unfreeze()
    spec.register_vocabulary(list(map(str, range(base.config.vocab_size))))
    spec.config.bos_token = spec.config.eos_token = spec.config.unk_token = ""
    spec.config.layer_norm_epsilon = base.config.rms_norm_eps
    return spec
