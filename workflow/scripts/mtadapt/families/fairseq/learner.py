"""fairseq's Trainer as a `Learner`."""

import math
from collections.abc import Sequence
from pathlib import Path

import torch

from mtadapt.config.schema.training import Training
from mtadapt.encoding.framing import Pair
from mtadapt.encoding.symbols import UNK
from mtadapt.errors import UserError
from mtadapt.families.fairseq import checkpoints
from mtadapt.families.fairseq.building import build_trainer, fused_parts
from mtadapt.families.fairseq.model import FairseqModel
from mtadapt.families.fairseq.samples import collate
from mtadapt.models.bundle import MANIFEST
from mtadapt.models.protocols import Start, Worker
from mtadapt.store.files import Json, read_manifest


class FairseqLearner:
    def __init__(self, start: Start, training: Training, worker: Worker) -> None:
        shape = start.architecture
        if not shape:
            assert start.parent
            shape = read_manifest(start.parent.with_name(MANIFEST))["shape"]
        trainer = build_trainer(start.langs, start.symbols, shape, training, worker)
        self.trainer, self.model = trainer, FairseqModel(trainer.get_model())
        self.fast_parts = fused_parts(trainer)
        # Given an empty sample, fairseq runs this one and discards its gradient.
        trainer.reset_dummy_batch(collate([Pair([UNK], [UNK])]))
        if start.parent:
            self.restore(start.parent, with_optimizer=training.optimizer == "continue")

    def update(self, batches: Sequence[Sequence[Pair]]) -> float:
        statistics = self.trainer.train_step(list(map(collate, batches)) or [{}], raise_oom=True)
        # fairseq skips an update whose float16 gradients overflow.
        return float(statistics["loss"]) if statistics else math.nan

    def learning_rate(self) -> float:
        return float(self.trainer.get_lr())

    @torch.no_grad()
    def loss(self, pairs: Sequence[Pair]) -> float:
        criterion, network = self.trainer.get_criterion(), self.model.network
        totals = [criterion(network, sample)[:2] for _, sample in self.model.samples(pairs)]
        losses, pieces = zip(*totals, strict=True)
        return float(sum(losses) / sum(pieces)) / math.log(2)

    def save(self, state: Json, path: Path, with_optimizer: bool = True) -> None:
        checkpoints.save(self.trainer, state, path, with_optimizer)

    def restore(self, path: Path, with_optimizer: bool = True) -> Json:
        """Unlike fairseq's own loading, this allows another precision or learning rate."""
        checkpoint, trainer = checkpoints.load(path), self.trainer
        try:
            self.model.network.load_state_dict(checkpoint["model"])
        except RuntimeError as error:
            raise UserError(
                "The parent's weights do not fit this model. Remove the options under "
                f"`training.fairseq` that change its shape. {checkpoints.first_mismatch(error)}"
            ) from error
        if with_optimizer:
            defaults = trainer.optimizer.optimizer.defaults
            trainer.optimizer.load_state_dict(checkpoint["last_optimizer_state"], defaults)
            trainer.set_num_updates(checkpoint["optimizer_history"][-1]["num_updates"])
        return dict(checkpoint["extra_state"]["mtadapt"]["progress"])
