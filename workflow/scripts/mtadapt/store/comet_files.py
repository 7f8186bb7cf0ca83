"""Which files COMET reads: a model's, and the tokeniser and config of its encoder."""

from pathlib import Path

import yaml

from mtadapt.errors import UserError
from mtadapt.store.model_files import CARD, CONFIG, NAME_ON_THE_HUB, TOKENISER_FILES

HPARAMS, CHECKPOINT = "hparams.yaml", "checkpoints/model.ckpt"
OF_THE_MODEL = (HPARAMS, CHECKPOINT, CARD)
# The checkpoint has the encoder's weights.
OF_THE_ENCODER = (CONFIG, *TOKENISER_FILES, "vocab.txt")
ENCODERS = "encoders"
"""The folder that holds each fetched encoder under its name, which is how COMET asks for it."""
# COMET's code for MiniLM names this tokeniser itself.
_TOKENISER_OF_MINILM = "xlm-roberta-base"


def encoders_to_fetch(hparams: Path, is_in_a_folder: bool) -> list[str]:
    """`is_in_a_folder` tells whether the encoder itself is at hand."""
    names = encoders_of(hparams)[1:] if is_in_a_folder else encoders_of(hparams)
    for name in names:
        if not NAME_ON_THE_HUB.fullmatch(name):
            raise UserError(
                f"{hparams} names the encoder '{name}', which is neither a folder with a {CONFIG}, "
                f"counting from {Path.cwd()}, nor a name on the Hub. Put its files there."
            )
    return names


def encoders_of(hparams: Path) -> list[str]:
    """The names or folders that COMET will open. The first is the encoder itself."""
    try:
        stated = yaml.load(hparams.read_bytes(), yaml.BaseLoader)
        encoder = str(stated["pretrained_model"])
    except (yaml.YAMLError, KeyError, TypeError) as error:
        raise UserError(
            f"{hparams} gives no `pretrained_model`, so it is not a COMET model's. "
            "Restore the file that came with the checkpoint."
        ) from error
    return [encoder, _TOKENISER_OF_MINILM] if stated.get("encoder_model") == "MiniLM" else [encoder]
