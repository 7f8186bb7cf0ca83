"""Building fairseq's task, model and trainer from our settings."""

import warnings
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from mtadapt.encoding.symbols import UNK, Symbols
from mtadapt.nmt import checkpoints, hybrid
from mtadapt.nmt.adam import FusedAdam
from mtadapt.nmt.compat import fairseq
from mtadapt.nmt.criterion import LabelSmoothedCrossEntropyCriterion
from mtadapt.nmt.device import computing_in
from mtadapt.nmt.settings import Architecture, Training
from mtadapt.nmt.workers import Worker

_TYING = {
    "none": [],
    "decoder": ["--share-decoder-input-output-embed"],
    "all": ["--share-all-embeddings"],
}


class Task(fairseq.tasks.translation.TranslationTask):  # type: ignore[misc]
    """fairseq's translation task, with in-memory dictionaries and mixed precision."""

    def __init__(self, cfg: Any, symbols: Symbols, precision: torch.dtype = torch.float32) -> None:
        super().__init__(cfg, *map(_dictionary, symbols))
        self.precision = precision

    def train_step(
        self,
        sample: dict[str, Any],
        model: Any,
        criterion: Any,
        optimizer: Any,
        update_num: int,
        ignore_grad: bool = False,
    ) -> tuple[torch.Tensor, int, dict[str, Any]]:
        with computing_in(self.precision, sample["target"].device):
            loss, sample_size, statistics = criterion(model, sample)
        optimizer.backward(loss * 0 if ignore_grad else loss)
        return loss, sample_size, statistics


def build_trainer(
    langs: Sequence[str],
    symbols: Symbols,
    architecture: Architecture,
    training: Training,
    worker: Worker,
    save_dir: Path,
) -> Any:
    arguments = [
        f"--source-lang={langs[0]}",
        f"--target-lang={langs[1]}",
        f"--save-dir={save_dir}",
        f"--distributed-world-size={worker.team.size}",
        # The only back end that works on the CPU too, where it is tested.
        "--ddp-backend=legacy_ddp",
        *(["--cpu"] if worker.device.type == "cpu" else []),
        *(["--amp"] if worker.precision == torch.float16 else []),
        *_model_arguments(architecture),
        *_training_arguments(training),
    ]
    parsed = _parse(arguments)
    with warnings.catch_warnings():
        # Hydra warns of fairseq's old ways, which users can do nothing about.
        warnings.simplefilter("ignore")
        cfg = fairseq.dataclass.utils.convert_namespace_to_omegaconf(parsed)
    torch.manual_seed(training.seed)
    task = Task(cfg.task, symbols, worker.precision)
    model = task.build_model(cfg.model)
    criterion = LabelSmoothedCrossEntropyCriterion(task, False, training.label_smoothing)
    trainer = fairseq.trainer.Trainer(cfg, task, model, criterion)
    if worker.device.type == "cpu":
        stock = trainer.optimizer.optimizer
        trainer.optimizer.optimizer = FusedAdam(stock.param_groups, **stock.defaults)
    return trainer


def load_model(path: Path, symbols: Symbols, device: str = "cpu") -> Any:
    """Ready to translate or score."""
    checkpoint = checkpoints.load(path)
    arguments: Namespace = checkpoint["cfg"]["model"]
    model = Task(arguments, symbols).build_model(arguments)
    model.load_state_dict(checkpoint["model"])
    return model.to(device).eval()


def build_without_weights(architecture: Architecture, symbols: Symbols) -> Any:
    """The model's shapes, which take no memory."""
    arguments = _parse(_model_arguments(architecture))
    with torch.device("meta"):
        return Task(arguments, symbols).build_model(arguments)


def count_parameters(model: Any) -> int:
    return sum(parameter.numel() for parameter in model.parameters())


def _dictionary(symbols: Sequence[str]) -> Any:
    dictionary = fairseq.data.Dictionary()
    for symbol in symbols[UNK + 1 :]:
        dictionary.add_symbol(symbol)
    return dictionary


def _parse(arguments: list[str]) -> Any:
    parser = fairseq.options.get_training_parser()
    return fairseq.options.parse_args_and_arch(parser, [".", *arguments])


def _kind_arguments(architecture: Architecture) -> list[str]:
    if not architecture.recurrent_layers:
        return ["--arch=transformer_wmt_en_de"]
    return [
        f"--arch={hybrid.ARCHITECTURE}",
        f"--recurrent-layers={architecture.recurrent_layers}",
        f"--chunk-size={architecture.chunk_size}",
        f"--directions={1 + architecture.bidirectional}",
    ]


def _model_arguments(architecture: Architecture) -> list[str]:
    arguments = [
        *_kind_arguments(architecture),
        f"--encoder-layers={architecture.encoder_layers}",
        f"--decoder-layers={architecture.decoder_layers}",
        *_TYING[architecture.tie],
    ]
    for half in ("encoder", "decoder"):
        arguments += [
            f"--{half}-embed-dim={architecture.width}",
            f"--{half}-ffn-embed-dim={architecture.feed_forward}",
            f"--{half}-attention-heads={architecture.heads}",
            *([f"--{half}-normalize-before"] if architecture.pre_norm else []),
        ]
    return arguments


def _training_arguments(training: Training) -> list[str]:
    return [
        "--optimizer=adam",
        f"--adam-betas={tuple(training.adam_betas)}",
        "--lr-scheduler=inverse_sqrt",
        f"--lr={training.lr}",
        f"--warmup-updates={training.warmup_updates}",
        "--warmup-init-lr=1e-7",
        f"--clip-norm={training.clip_norm}",
        f"--dropout={training.dropout}",
        "--criterion=label_smoothed_cross_entropy",
        f"--label-smoothing={training.label_smoothing}",
        f"--max-tokens={training.batch_tokens}",
        f"--seed={training.seed}",
    ]
