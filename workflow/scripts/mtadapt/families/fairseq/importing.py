"""Reading a fairseq Transformer that was trained elsewhere."""

import pickle
import re
import warnings
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from mtadapt.config.schema.training import Training
from mtadapt.encoding.symbols import Symbols
from mtadapt.errors import UserError
from mtadapt.families.fairseq import checkpoints
from mtadapt.families.fairseq.building import build_trainer
from mtadapt.families.fairseq.compat import UNUSED_ENCODER_WEIGHTS, fairseq
from mtadapt.models.limits import POSITIONS
from mtadapt.models.protocols import Dimensions, Worker
from mtadapt.store.files import Json

_SHAPE = (
    *("activation_fn", "share_all_embeddings", "share_decoder_input_output_embed"),
    *("no_token_positional_embeddings", "layernorm_embedding", "no_scale_embedding"),
    *("no_decoder_final_norm", "decoder_output_dim"),
    *(
        f"{half}_{size}"
        for half in ("encoder", "decoder")
        for size in ("layers", "embed_dim", "ffn_embed_dim", "attention_heads")
    ),
    *("encoder_normalize_before", "decoder_normalize_before"),
    *("encoder_learned_pos", "decoder_learned_pos"),
)
_DIMENSIONS = (
    *("encoder_layers", "decoder_layers", "encoder_embed_dim"),
    *("encoder_ffn_embed_dim", "encoder_attention_heads"),
)
_MULTILINGUAL_TASKS = (
    *("multilingual_translation", "translation_multi_simple_epoch"),
    "translation_from_pretrained_bart",
)
_LANGUAGE_TOKENS = ("encoder_langtok", "decoder_langtok")
_UNUSED = re.compile(rf"encoder\.layers\.\d+\.({'|'.join(UNUSED_ENCODER_WEIGHTS)})")
_SOURCE_TABLE, _TARGET_TABLE = "encoder.embed_tokens.weight", "decoder.embed_tokens.weight"
_OUTPUT_TABLES = ("decoder.output_projection.weight", "decoder.embed_out")


class FairseqCheckpoint:
    def __init__(self, path: Path, trusted: bool) -> None:
        self._path = path
        checkpoint = _load(path, trusted)
        try:
            self._weights: dict[str, torch.Tensor] = {
                name: weight.float()
                for name, weight in checkpoint["model"].items()
                if not _UNUSED.fullmatch(name)
            }
            self.sizes = [len(self._weights[name]) for name in (_SOURCE_TABLE, _TARGET_TABLE)]
            """Of its source and target dictionaries."""
            stated = checkpoint.get("args") or checkpoint["cfg"]["model"]
            task = checkpoint.get("args") or checkpoint["cfg"].get("task") or {}
        except (KeyError, IndexError, TypeError, AttributeError) as error:
            raise UserError(f"{path} is no checkpoint of a fairseq translation model.") from error
        self._arguments = _as_namespace(stated)
        _refuse_multilingual(_as_namespace(task), path)
        self.shape = self._shape()
        self.dimensions = Dimensions(*(self.shape[name] for name in _DIMENSIONS))

    def _shape(self) -> Json:
        transformer = fairseq.models.transformer
        kind = getattr(self._arguments, "arch", None) or self._arguments._name
        if fairseq.models.ARCH_MODEL_REGISTRY.get(kind) is not transformer.TransformerModel:
            raise UserError(f"{self._path} is a '{kind}'. Only fairseq's Transformer can be read.")
        # An early checkpoint lacks later options, whose defaults follow from its own sizes.
        fairseq.models.ARCH_CONFIG_REGISTRY.get(kind, transformer.base_architecture)(
            self._arguments
        )
        cfg = transformer.TransformerConfig.from_namespace(self._arguments)
        for half, side in (("encoder", "source"), ("decoder", "target")):
            positions = getattr(cfg, f"max_{side}_positions")
            if getattr(cfg, half).learned_pos and positions != POSITIONS:
                raise UserError(
                    f"{self._path} has learnt {positions} positions. Only {POSITIONS} can be read."
                )
        shape = {name: getattr(cfg, name) for name in _SHAPE if getattr(cfg, name)}
        return shape | {"activation_fn": str(cfg.activation_fn)}

    def save(self, langs: Sequence[str], symbols: Symbols, destination: Path) -> None:
        if self.shape.get("share_all_embeddings") and symbols.source != symbols.target:
            raise UserError(
                f"{self._path} has one dictionary for both languages, but is given two."
            )
        # A fairseq checkpoint is written by a trainer, which here takes no step.
        trainer = build_trainer(langs, symbols, self.shape, Training(), Worker())
        weights = dict(self._weights)
        for name in {_SOURCE_TABLE, _TARGET_TABLE, *_OUTPUT_TABLES}.intersection(weights):
            dictionary = symbols.source if name == _SOURCE_TABLE else symbols.target
            weights[name] = _extended(weights[name], len(dictionary))
        try:
            trainer.get_model().load_state_dict(weights)
        except RuntimeError as error:
            raise UserError(
                f"{self._path} has parts that cannot be read. {checkpoints.first_mismatch(error)}"
            ) from error
        checkpoints.save(trainer, {}, destination, with_optimizer=False)


def _as_namespace(options: Any) -> Namespace:
    return options if isinstance(options, Namespace) else Namespace(**options)


def _refuse_multilingual(task: Namespace, path: Path) -> None:
    """Such a model would translate without its language tokens, into any language."""
    name = getattr(task, "task", None) or getattr(task, "_name", None)
    if name in _MULTILINGUAL_TASKS or any(getattr(task, key, None) for key in _LANGUAGE_TOKENS):
        raise UserError(
            f"{path} is a multilingual model, which needs language tokens. Name its Hugging Face "
            "version with `pretrained:` instead, such as facebook/m2m100_418M."
        )


def _load(path: Path, trusted: bool) -> Any:
    try:
        with torch.serialization.safe_globals([Namespace]), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return torch.load(path, map_location="cpu", weights_only=not trusted)
    except pickle.UnpicklingError as error:
        if not trusted and (pickled := re.search(r"GLOBAL ([\w.]+)", str(error))):
            raise UserError(
                f"{path} holds a pickled {pickled[1]}, so loading it could run any code. "
                "If you trust where it came from, give its system `trusted: true`."
            ) from error
        raise UserError(f"{path} is no PyTorch checkpoint. Is it still in an archive?") from error
    except (RuntimeError, OSError, EOFError, LookupError, ImportError, AttributeError) as error:
        reason = str(error).partition("\n")[0]
        raise UserError(
            f"{path} cannot be read as a checkpoint ({reason}). Is it whole?"
        ) from error


def _extended(table: torch.Tensor, rows: int) -> torch.Tensor:
    """A row near the mean is never the likeliest output, so translations stay as they were."""
    seeded = torch.Generator().manual_seed(0)
    noise = torch.randn(rows - len(table), table.shape[1], generator=seeded) * table.std() / 100
    return torch.cat([table, table.mean(dim=0) + noise])
