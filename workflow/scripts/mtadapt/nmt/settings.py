"""The settings that shape training and decoding, as a job's spec holds them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

# fairseq's sinusoidal positions, and so the converted model's, end at 1,024.
POSITIONS = 1024
MOST_TRAINING_PIECES = 512
MOST_SOURCE_PIECES = 256
MOST_PREFIX_PIECES = 384

Options = Mapping[str, Any]
"""fairseq's own options, as in `{"weight_decay": 0.01}`."""


def is_fast(fast_path: bool | None, on_gpu: bool) -> bool:
    """Unless asked for, the fast path is off on GPUs, where it has never run."""
    return not on_gpu if fast_path is None else fast_path


@dataclass(frozen=True)
class Architecture:
    encoder_layers: int
    decoder_layers: int
    width: int
    feed_forward: int
    heads: int
    pre_norm: bool
    tie: str
    recurrent_layers: int = 0
    chunk_size: int = 128
    bidirectional: bool = True


@dataclass(frozen=True)
class Training:
    lr: float
    warmup_updates: int
    adam_betas: tuple[float, float]
    clip_norm: float
    dropout: float
    label_smoothing: float
    batch_tokens: int
    batches_per_update: int
    max_updates: int
    validate_every: int
    dev_beam: int
    seed: int
    optimizer: str
    max_epochs: int | None = None
    patience: int | None = None
    select: str = "bleu"
    average_last: int | None = None
    average_every: int | None = None
    fairseq: Options = field(default_factory=dict)


@dataclass(frozen=True)
class Sampling:
    temperature: float
    seed: int
    top_k: int | None = None


@dataclass(frozen=True)
class Search:
    beam: int = 4
    length_penalty: float = 1.0
    sampling: Sampling | None = None
    int8: bool | None = None
    """Heeded when a translator is opened, and only by CTranslate2 on a CPU."""
