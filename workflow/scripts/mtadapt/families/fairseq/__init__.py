"""fairseq's Transformers. No other package imports fairseq."""

from mtadapt.config.families import Declaration
from mtadapt.config.schema.training import Architecture, Training


def _check_training(architecture: Architecture | None, training: Training) -> None:
    """A flag that is false is in no key, so no job would see it."""
    if training.fairseq_flags_off and not DECLARATION.missing_toolkit:
        # fairseq takes seconds to import.
        from mtadapt.families.fairseq.arguments import check_flags_off  # noqa: PLC0415

        check_flags_off(architecture, training)


DECLARATION = Declaration(
    starts_from=("architecture", "checkpoint"),
    training_keys=("fairseq",),
    check_training=_check_training,
    passes_on_optimizer=True,
    has_encoder=True,
    primes_as_in_paper=True,
    export_packages=("bitarray", "hydra-core", "omegaconf", "sacrebleu", "torch", "tqdm"),
    exports_both_forms=True,
    toolkit="fairseq",
    install="pip install --no-deps fairseq==0.12.2",
)
