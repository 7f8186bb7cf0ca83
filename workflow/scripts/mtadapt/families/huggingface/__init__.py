"""Pretrained encoder-decoder models in Hugging Face's format, and their fine-tuned children."""

from mtadapt.config.families import Declaration
from mtadapt.families.huggingface.architectures import check_supported

DECLARATION = Declaration(
    starts_from=("pretrained",),
    check_files=check_supported,
    training_keys=("lora", "relative_lr"),
    must_beat_parent=True,
    # In float32, such a model would validate for as long as it trains.
    validates_in_int8=True,
    extends_vocabulary=True,
    shrinks=True,
    has_encoder=True,
    export_packages=("torch", "transformers"),
    exports_to_transformers=True,
)
