"""Which files of a Hugging Face model are read. None of them is code."""

from fnmatch import fnmatch
from pathlib import Path

from mtadapt.errors import UserError

FILES = "files"
"""The folder that holds them in a fetched model's artefact."""
CONFIG, CARD = "config.json", "README.md"
BESIDE_WEIGHTS = (
    *(CONFIG, CARD, "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"),
    *("added_tokens.json", "vocab.json", "*.model", "*.spm"),
)
# The first kind that a model has is taken.
WEIGHTS = (
    ("model*.safetensors", "model.safetensors.index.json"),
    ("pytorch_model*.bin", "pytorch_model.bin.index.json"),
)


def matching(folder: Path, patterns: tuple[str, ...]) -> list[Path]:
    return sorted(p for p in folder.iterdir() if any(fnmatch(p.name, each) for each in patterns))


def weight_files(folder: Path) -> list[Path]:
    return next(filter(None, (matching(folder, patterns) for patterns in WEIGHTS)), [])


def model_files(folder: Path, where: str) -> list[Path]:
    if not (folder / CONFIG).is_file():
        raise UserError(
            f"{where}: {folder} has no {CONFIG}. Name a folder that transformers' "
            "`save_pretrained` wrote, with the tokeniser saved beside the model."
        )
    if not (weights := weight_files(folder)):
        raise UserError(f"{where}: {folder} has neither model.safetensors nor pytorch_model.bin.")
    return [*matching(folder, BESIDE_WEIGHTS), *weights]
