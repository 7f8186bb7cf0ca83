"""Building fairseq's task, model and trainer from our settings."""

import warnings
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from mtadapt.config.schema.training import Architecture, Training
from mtadapt.encoding.symbols import UNK, Symbols
from mtadapt.families.fairseq import checkpoints
from mtadapt.families.fairseq.arguments import model_arguments, parse, training_arguments
from mtadapt.families.fairseq.compat import fairseq
from mtadapt.families.fairseq.fast.adam import FusedAdam
from mtadapt.families.fairseq.fast.loss import LabelSmoothedCrossEntropyCriterion
from mtadapt.families.fairseq.shapes import trains_plainly
from mtadapt.models.protocols import Worker
from mtadapt.models.torch_device import precision_of
from mtadapt.store.files import Json

_USUAL_PARTS = (
    "--optimizer=adam",
    "--lr-scheduler=inverse_sqrt",
    "--criterion=label_smoothed_cross_entropy",
)
# Our faster loss knows none of these.
_OF_THE_LOSS = {"criterion", "sentence_avg", "ignore_prefix_size", "adaptive_softmax_cutoff"}


class Task(fairseq.tasks.translation.TranslationTask):  # type: ignore[misc]
    """fairseq's translation task, with in-memory dictionaries."""

    def __init__(self, cfg: Any, symbols: Symbols) -> None:
        super().__init__(cfg, *map(_dictionary, symbols))


def build_trainer(
    langs: Sequence[str],
    symbols: Symbols,
    architecture: Architecture | Json | Namespace,
    training: Training,
    worker: Worker,
) -> Any:
    """A `Namespace` is a checkpoint's record of its model, which is then built just as it was."""
    precision = precision_of(worker.device)
    arguments = [
        f"--source-lang={langs[0]}",
        f"--target-lang={langs[1]}",
        # Our loop moves the batches and sums the gradients, so fairseq knows of no other device.
        "--distributed-world-size=1",
        "--cpu",
        *(["--amp"] if precision == torch.float16 else []),
        *model_arguments({} if isinstance(architecture, Namespace) else architecture),
        *training_arguments(training),
    ]
    parsed = parse(arguments, training.fairseq_options)
    with warnings.catch_warnings():
        # Hydra warns of fairseq's old ways, which users can do nothing about.
        warnings.simplefilter("ignore")
        cfg = fairseq.dataclass.utils.convert_namespace_to_omegaconf(parsed)
    if isinstance(architecture, Namespace):
        # OmegaConf refuses a new `Namespace`.
        cfg.model.__dict__ = dict(vars(architecture))
    torch.manual_seed(training.seed)
    task = Task(cfg.task, symbols)
    model = task.build_model(cfg.model)
    # Our loss and Adam know nothing of float16's loss scaling.
    is_scaled = precision == torch.float16
    if worker.uses_cpu_kernels and not is_scaled and has_usual_loss(training):
        criterion = LabelSmoothedCrossEntropyCriterion(task, False, parsed.label_smoothing)
    else:
        criterion = task.build_criterion(cfg.criterion)
    trainer = fairseq.trainer.Trainer(cfg, task, model, criterion)
    model.to(worker.device.torch_name)
    if worker.device.is_fast and not is_scaled and parsed.optimizer == "adam":
        stock = trainer.optimizer.optimizer
        trainer.optimizer.optimizer = FusedAdam(stock.param_groups, **stock.defaults)
    return trainer


def has_usual_loss(training: Training) -> bool:
    return not _OF_THE_LOSS & training.fairseq_options.keys()


def fused_parts(trainer: Any) -> list[str]:
    """What the fast path replaces in this trainer."""
    has_our_loss = isinstance(trainer.get_criterion(), LabelSmoothedCrossEntropyCriterion)
    parts = {
        "layers": has_our_loss and trains_plainly(trainer.get_model()),
        "loss": has_our_loss,
        "Adam": isinstance(trainer.optimizer.optimizer, FusedAdam),
    }
    return [name for name, is_fused in parts.items() if is_fused]


def load_network(path: Path, symbols: Symbols, device: str = "cpu") -> Any:
    """Ready to translate or score."""
    checkpoint = checkpoints.load(path)
    arguments: Namespace = checkpoint["cfg"]["model"]
    model = Task(arguments, symbols).build_model(arguments)
    model.load_state_dict(checkpoint["model"])
    return model.to(device).eval()


def build_without_weights(architecture: Architecture, symbols: Symbols, options: Json) -> Any:
    """The model's shapes, which take no memory."""
    arguments = parse([*model_arguments(architecture), *_USUAL_PARTS], options)
    with torch.device("meta"):
        return Task(arguments, symbols).build_model(arguments)


def _dictionary(symbols: Sequence[str]) -> Any:
    dictionary = fairseq.data.Dictionary()
    for symbol in symbols[UNK + 1 :]:
        dictionary.add_symbol(symbol)
    return dictionary
