"""What the learners of all pretrained models share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from torch.nn import Parameter

from mtadapt.config.schema.training import Training
from mtadapt.models.examples import Batch
from mtadapt.models.losses import ModelWithLoss, bfloat16_or_float32
from mtadapt.models.protocols import Start, Worker
from mtadapt.models.torch_device import computing_in
from mtadapt.models.torch_files import read_tensors, write_tensors
from mtadapt.store.files import FORMAT_VERSION, Json, check_format
from mtadapt.training.adam import Adam

# Tokens times width times layers. LoRA is chosen to save memory, and this many take about 0.7 GB.
MOST_LORA_STATES_ON_CPU = 8_000_000


class FineTuner(ABC):
    """Is a `Learner`, given a model, the weights to train by name, and each one's peak rate."""

    def __init__(
        self,
        model: ModelWithLoss,
        trained: Mapping[str, tuple[Parameter, float]],
        start: Start,
        training: Training,
        worker: Worker,
    ) -> None:
        self._model, self._training, self._rank = model, training, worker.rank
        self.network, self.example, self.loss = model.network, model.example, model.bits_a_piece
        self._precision = bfloat16_or_float32(worker.device)
        self._named = {name: weight for name, (weight, _) in trained.items()}
        self.weights: Sequence[Parameter] = list(self._named.values())
        self.fast_parts = ["one Adam group"] if worker.pads_batches else []
        rates = [rate for _, rate in trained.values()]
        self._adam = Adam(self.weights, rates, training, start.updates, worker.pads_batches)

    @abstractmethod
    def save_model(self, path: Path) -> None:
        """Write what the family's `load` reads."""

    def begin_update(self) -> None:
        torch.manual_seed(hash((self._training.seed, self._adam.steps, self._rank)))
        self.network.train()

    def backward(self, batch: Batch) -> torch.Tensor:
        training = self._training
        with computing_in(self._precision, self._model.device):
            losses, pieces = self._model.losses(batch, training.label_smoothing)
        # By a constant, so that a piece counts the same in a batch of short or of long lines.
        (losses.sum() / (training.batch_tokens * training.batches_per_update)).backward()  # type: ignore[no-untyped-call]
        return torch.stack([losses.sum().detach(), pieces.sum()])

    def step(self, pieces: torch.Tensor) -> torch.Tensor:
        return self._adam.step()

    def learning_rate(self) -> float:
        return (self._training.relative_lr or self._training.lr) * self._adam.share_of_rate()

    def save(self, state: Json, path: Path, with_optimizer: bool = True) -> None:
        """What resumes holds only the trained weights, as the parent has the others."""
        if not with_optimizer:
            self.save_model(path)
            return
        # torch would save the whole of a table with a few of its rows.
        weights = {
            name: weight.detach().to("cpu", copy=weight.nbytes < weight.untyped_storage().nbytes())
            for name, weight in self._named.items()
        }
        trained = {"weights": weights, "optimizer": self._adam.state()}
        write_tensors({"format": FORMAT_VERSION, "state": state, **trained}, path)

    @torch.no_grad()
    def restore(self, path: Path) -> Json:
        content = read_tensors(path)
        check_format(content["format"], path)
        for name, weight in self._named.items():
            weight.copy_(content["weights"][name])
        self._adam.load(content["optimizer"], content["state"]["step"])
        return dict(content["state"])
