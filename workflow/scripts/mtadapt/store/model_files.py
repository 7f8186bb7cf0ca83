"""Which files of a Hugging Face model are read. None of them is code."""

import re
from pathlib import Path

from mtadapt.errors import UserError

NAME_ON_THE_HUB = re.compile(r"(?:\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
FILES = "files"
"""The folder that holds them in a fetched model's artefact."""
CONFIG, CARD = "config.json", "README.md"
TOKENISER_FILES = (
    *("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"),
    *("added_tokens.json", "vocab.json", "*.model", "*.spm"),
)
BESIDE_WEIGHTS = (CONFIG, CARD, *TOKENISER_FILES)
_OF_A_CHAT = ("chat_template.jinja",)
# A model of sentence-transformers lists its modules, and has a folder for each but the first.
MODULES = "modules.json"
OF_SENTENCE_MODELS = (
    *(MODULES, "sentence_bert_config.json", "config_sentence_transformers.json", "vocab.txt"),
    *("merges.txt", f"[0-9]_*/{CONFIG}"),
)
_WITH_WEIGHTS = "[0-9]_Dense"
# The first kind that a model has is taken.
WEIGHTS = (
    ("model*.safetensors", "model.safetensors.index.json"),
    ("pytorch_model*.bin", "pytorch_model.bin.index.json"),
)


def matching(folder: Path, patterns: tuple[str, ...]) -> list[Path]:
    return sorted({path for pattern in patterns for path in folder.glob(pattern)})


def weight_files(folder: Path) -> list[Path]:
    return next(filter(None, (matching(folder, patterns) for patterns in WEIGHTS)), [])


def folders_of_weights(folder: Path) -> list[Path]:
    return [folder, *(matching(folder, (_WITH_WEIGHTS,)) if (folder / MODULES).exists() else [])]


def beside_weights(folder: Path) -> tuple[str, ...]:
    return (*BESIDE_WEIGHTS, *(OF_SENTENCE_MODELS if (folder / MODULES).exists() else _OF_A_CHAT))


def model_files(folder: Path, where: str) -> list[Path]:
    if not (folder / CONFIG).is_file():
        raise UserError(
            f"{where}: {folder} has no {CONFIG}. Name a folder that transformers' "
            "`save_pretrained` wrote, with the tokeniser saved beside the model."
        )
    if not weight_files(folder):
        raise UserError(f"{where}: {folder} has neither model.safetensors nor pytorch_model.bin.")
    weights = [file for module in folders_of_weights(folder) for file in weight_files(module)]
    return [*matching(folder, beside_weights(folder)), *weights]
