"""Telling from a model's config whether it is a language model that can be run here."""

import json
from contextlib import suppress
from pathlib import Path

from mtadapt.errors import UserError
from mtadapt.models.memory import require_memory_to_fetch
from mtadapt.store.model_files import CONFIG


def is_language_model(folder: Path) -> bool:
    """One that also reads images counts too, and only its text part is kept."""
    with suppress(ValueError, KeyError, TypeError, IndexError, FileNotFoundError):
        config = json.loads((folder / CONFIG).read_bytes())
        continues_text = str(config["architectures"][0]).endswith(("ForCausalLM", "LMHeadModel"))
        return (continues_text or "text_config" in config) and not config.get("is_encoder_decoder")
    return False


def check_supported(folder: Path, name: str) -> None:
    """From the config alone, so before any weights are downloaded."""
    # A plan reads this module, and must not wait for torch.
    import torch  # noqa: PLC0415

    from mtadapt.models import transformers_library as library  # noqa: PLC0415

    stated, transformers = library.stated_config(folder), library.transformers
    endpoint = "Serve it with vLLM or llama.cpp, and name that as an `endpoint`."
    if "quantization_config" in stated:
        raise UserError(f"{name} is quantised. Name the model that it was made from. {endpoint}")
    if stated.get("model_type") not in transformers.CONFIG_MAPPING:
        raise UserError(
            f"{name} is of the kind '{stated.get('model_type')}', which transformers does not "
            f"know, and a model's own code is never run. {endpoint}"
        )
    with library.reading(f"The config of {name}"), torch.device("meta"):
        config = library.read_config(folder).get_text_config()
        network = transformers.AutoModelForCausalLM.from_config(config)
    require_memory_to_fetch(name, network.num_parameters())
