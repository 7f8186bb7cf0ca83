"""The kinds of model that are supported, by their config's `model_type`."""

import json
from pathlib import Path

from mtadapt.errors import UserError
from mtadapt.store.model_files import CONFIG

T5_AND_ITS_KIN = ("t5", "mt5", "umt5")
# NLLB is an m2m_100.
WITH_SOURCE_TOKEN = ("m2m_100", "mbart")
SUPPORTED = (*T5_AND_ITS_KIN, "marian", *WITH_SOURCE_TOKEN)


def check_supported(folder: Path, name: str) -> None:
    """From the config alone, so before any weights are downloaded."""
    try:
        config = json.loads((folder / CONFIG).read_bytes())
        kind = config["model_type"]
    except (ValueError, KeyError, TypeError, FileNotFoundError) as error:
        raise UserError(
            f"{name} has no {CONFIG} that gives a `model_type`, so it is no transformers model."
        ) from error
    if kind not in SUPPORTED:
        raise UserError(
            f"{name} is another kind of model, '{kind}'. Name a T5, mT5, umT5, Marian (OPUS-MT), "
            "NLLB, M2M-100 or mBART, or a decoder-only model whose config lists `architectures`."
        )
    if not config.get("share_encoder_decoder_embeddings", True):
        raise UserError(f"{name} has a vocabulary for each language. Only joint ones can be read.")
    if "quantization_config" in config:
        raise UserError(f"{name} is quantised. Name the model that it was made from.")
