"""fairseq's model, criterion, optimiser and schedule as a `Learner`."""

import math
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import torch

from mtadapt.config.schema.training import Training
from mtadapt.encoding.framing import Pair
from mtadapt.errors import UserError
from mtadapt.families.fairseq import checkpoints
from mtadapt.families.fairseq.building import build_trainer, fused_parts, has_usual_loss
from mtadapt.families.fairseq.fast.layers import decoder_states
from mtadapt.families.fairseq.model import FairseqModel
from mtadapt.families.fairseq.samples import as_sample, example
from mtadapt.families.fairseq.shapes import trains_plainly
from mtadapt.models.bundle import MANIFEST
from mtadapt.models.examples import NO_LOSS, Batch
from mtadapt.models.limits import MOST_TRAINING_PIECES
from mtadapt.models.protocols import Start, Worker
from mtadapt.models.torch_device import computing_in, precision_of
from mtadapt.store.files import Json, read_manifest
from mtadapt.training.adam import clip_gradients


class FairseqLearner:
    most_tokens: int | None = None
    example = staticmethod(example)

    def __init__(self, start: Start, training: Training, worker: Worker) -> None:
        shape = start.architecture or _shape_of(start.parent)
        self.trainer = trainer = build_trainer(start.langs, start.symbols, shape, training, worker)
        self._training, self._precision = training, precision_of(worker.device)
        self.network = network = trainer.get_model()
        self.model = FairseqModel(network)
        self.weights: Sequence[torch.nn.Parameter] = list(trainer.optimizer.params)
        self.fast_parts = fused_parts(trainer)
        # In float16, the loss is scaled and each step is checked for overflow, on the host.
        self._is_scaled = self._precision == torch.float16
        if self._is_scaled:
            # The scaler starts at its first use, which a worker with no batch would miss.
            trainer.optimizer.scaler.scale(self.weights[0].new_zeros(()))
        is_usual = trains_plainly(network) and has_usual_loss(training)
        self.has_static_passes = is_usual and not self._is_scaled
        if self.has_static_passes and worker.pads_batches:
            # A graph reads these tables, which fairseq would free on meeting a longer sentence.
            self._positions = [self._table(half) for half in (network.encoder, network.decoder)]
        if start.parent:
            self.restore(start.parent, with_optimizer=training.optimizer == "continue")

    def begin_update(self) -> None:
        # Seeding the GPUs that are not there takes a twentieth of a tiny model's update.
        generator = torch if self.weights[0].is_cuda else torch.default_generator
        generator.manual_seed(self._training.seed + self.trainer.get_num_updates())
        self.network.train()

    def backward(self, batch: Batch) -> torch.Tensor:
        with computing_in(self._precision, batch.source.device):
            if batch.is_static:
                loss, pieces = self._static_loss(batch), batch.labels.ne(NO_LOSS).sum()
            else:
                loss, pieces, _ = self.trainer.get_criterion()(self.network, as_sample(batch))
        self.trainer.optimizer.backward(loss)
        return torch.stack([loss.detach().float(), torch.as_tensor(pieces, device=loss.device)])

    def step(self, pieces: torch.Tensor) -> torch.Tensor:
        trainer, largest_norm = self.trainer, self._training.clip_norm
        gradients = [weight.grad for weight in self.weights if weight.grad is not None]
        torch._foreach_mul_(gradients, pieces.reciprocal())
        if self._is_scaled:
            # An overflow skips the step and lowers the scale. Only at the lowest is it an error.
            norm: torch.Tensor = trainer.optimizer.clip_grad_norm(largest_norm).nan_to_num(0, 0)
        else:
            norm = clip_gradients(self.weights, largest_norm)
        trainer.optimizer.step()
        trainer.set_num_updates(trainer.get_num_updates() + 1)
        return norm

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

    def _static_loss(self, batch: Batch) -> torch.Tensor:
        states = decoder_states(self.network, batch.source, batch.inputs)
        logits = self.network.decoder.output_projection(states)  # (batch, time, symbols)
        symbols = logits.shape[-1]
        return torch.nn.functional.cross_entropy(
            logits.flatten(0, 1),
            batch.labels.flatten(),
            reduction="sum",
            # fairseq spreads it over the wrong symbols, and torch over all.
            label_smoothing=self.trainer.get_criterion().eps * symbols / (symbols - 1),
        )

    def _table(self, half: Any) -> torch.Tensor:
        """Give the half's table of positions, on the device and long enough for any batch."""
        half.embed_positions(self.weights[0].new_zeros(1, MOST_TRAINING_PIECES, dtype=torch.long))
        return cast(torch.Tensor, half.embed_positions.weights)


def _shape_of(parent: Path | None) -> Json | Namespace:
    """Only a model from elsewhere has its shape in its manifest. Ours is in its checkpoint."""
    assert parent
    shape: Json | None = read_manifest(parent.with_name(MANIFEST)).get("shape")
    return shape or cast(Namespace, checkpoints.load(parent)["cfg"]["model"])
