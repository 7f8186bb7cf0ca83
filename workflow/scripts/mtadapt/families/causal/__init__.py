"""Pretrained decoder-only language models, and their children, which are LoRA adapters."""

from mtadapt.config.families import Declaration
from mtadapt.families.causal.architectures import check_supported, is_language_model

DECLARATION = Declaration(
    starts_from=("pretrained",),
    recognises=is_language_model,
    check_files=check_supported,
    training_keys=("lora", "relative_lr"),
    must_beat_parent=True,
    stores_adapters=True,
    export_packages=("torch", "transformers", "peft"),
)
