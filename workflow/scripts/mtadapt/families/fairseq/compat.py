"""The one way in to fairseq 0.12.2, which predates Python 3.11 and torch 2.

Import fairseq from here, so that every process, spawned workers too, adapts it first.
"""

import dataclasses
import logging
import warnings
from typing import Any
from unittest import mock

import torch

from mtadapt.families.fairseq import DECLARATION

_stock_dataclass = dataclasses.dataclass
UNUSED_ENCODER_WEIGHTS = [
    f"{layer}_{kind}"
    for layer in ("in_proj", "out_proj", "fc1", "fc2")
    for kind in ("weight", "bias")
]


def _hashable_dataclass(cls: type | None = None, /, **options: Any) -> Any:
    """Python 3.11 refuses unhashable defaults, and fairseq nests its configs as defaults."""

    def decorate(target: type) -> type:
        extra = {"unsafe_hash": True} if target.__module__.startswith("fairseq") else {}
        return _stock_dataclass(**options, **extra)(target)

    return decorate(cls) if cls else decorate


logging.getLogger("fairseq").setLevel(logging.WARNING)
warnings.filterwarnings("ignore", module=r"fairseq(\.|$)")
warnings.filterwarnings("ignore", message="Support for mismatched key_padding_mask")
warnings.filterwarnings("ignore", message="Using a non-full backward hook")
DECLARATION.require_toolkit()
with (
    mock.patch("dataclasses.dataclass", _hashable_dataclass),
    # One of its modules would set up the whole program's logging.
    mock.patch("logging.basicConfig"),
    warnings.catch_warnings(),
):
    warnings.simplefilter("ignore")
    import fairseq
    import fairseq.dataclass.utils
    import fairseq.options
    import fairseq.sequence_generator
    import fairseq.tasks.translation
    import fairseq.trainer


def _remove_encoder_fast_path() -> None:
    """Drop the encoder layer's second copy of its weights, and the path that crashes on it.

    Stock fairseq rebuilds the copies when it loads a checkpoint, so ours still open there.
    """
    layer_class = fairseq.modules.transformer_layer.TransformerEncoderLayerBase
    stock_init = layer_class.__init__

    def init(self: Any, *args: Any, **kwargs: Any) -> None:
        stock_init(self, *args, **kwargs)
        for name in UNUSED_ENCODER_WEIGHTS:
            delattr(self, name)

    layer_class.__init__ = init
    # The stock method fills the copies and switches the path on.
    layer_class._load_from_state_dict = torch.nn.Module._load_from_state_dict


def _step_in_float16(self: Any) -> None:
    """fairseq unscales one optimiser and steps its wrapper, so torch unscales a second time."""
    self.scaler.step(self.optimizer)
    self.scaler.update()


_remove_encoder_fast_path()
fairseq.optim.AMPOptimizer.step = _step_in_float16

__all__ = ["UNUSED_ENCODER_WEIGHTS", "fairseq"]
