"""fairseq checkpoints, written whole and loaded without running pickled code."""

import textwrap
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from mtadapt.models.torch_files import read_tensors, write_tensors
from mtadapt.store.files import FORMAT_VERSION, Json, check_format

Checkpoint = dict[str, Any]


def load(path: Path) -> Checkpoint:
    with torch.serialization.safe_globals([Namespace]):
        checkpoint = read_tensors(path)
    check_format(checkpoint["extra_state"]["mtadapt"]["format"], path)
    return checkpoint


def save(trainer: Any, progress: Json, path: Path, with_optimizer: bool = True) -> None:
    trainer.consolidate_optimizer()
    checkpoint = trainer.state_dict()
    checkpoint["extra_state"] = {
        "train_iterator": {"epoch": 1, "iterations_in_epoch": 0},
        "mtadapt": {"format": FORMAT_VERSION, "progress": progress},
    }
    if not with_optimizer:
        del checkpoint["last_optimizer_state"]
    write_tensors(checkpoint, path)


def average(snapshots: Sequence[Path], last: Path, destination: Path) -> None:
    totals: dict[str, torch.Tensor] = {}
    for path in snapshots:
        for name, weight in load(path)["model"].items():
            totals[name] = weight.double() + totals.get(name, 0)
    checkpoint = load(last)
    for name, weight in checkpoint["model"].items():
        weight.copy_(totals[name] / len(snapshots))
    write_tensors(checkpoint, destination)


def copy_weights(checkpoint: Path, destination: Path) -> None:
    content = load(checkpoint)
    content.pop("last_optimizer_state", None)
    write_tensors(content, destination)


def first_mismatch(error: RuntimeError) -> str:
    return textwrap.shorten(str(error).partition("\n")[2] or str(error), 200, placeholder=" …")
