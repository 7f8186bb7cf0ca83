"""Fine-tuning a transformers network with AdamW, as a `Learner`."""

import math
from collections.abc import Sequence
from pathlib import Path

import torch

from mtadapt.config.schema.training import Training
from mtadapt.encoding.framing import Pair
from mtadapt.families.huggingface.architectures import T5_AND_ITS_KIN
from mtadapt.families.huggingface.checkpoints import Checkpoint
from mtadapt.families.huggingface.fast.path import FastPath
from mtadapt.families.huggingface.model import HuggingFaceModel
from mtadapt.families.huggingface.new_rows import with_new_rows
from mtadapt.families.huggingface.trained_weights import TrainedWeights
from mtadapt.models.examples import Batch
from mtadapt.models.protocols import Start, Worker
from mtadapt.models.torch_device import computing_in, precision_of
from mtadapt.models.torch_files import read_tensors, write_tensors
from mtadapt.store.files import FORMAT_VERSION, Json, check_format
from mtadapt.training.adam import Adam

# Tokens times width times layers. LoRA is chosen to save memory, and this many take about 0.7 GB.
MOST_LORA_STATES_ON_CPU = 8_000_000


class HuggingFaceLearner:
    has_static_passes = True

    def __init__(self, start: Start, training: Training, worker: Worker) -> None:
        assert start.parent
        self._training, self._rank, device = training, worker.rank, worker.device
        # T5 overflows in float16.
        has_bf16 = precision_of(device) is torch.bfloat16
        self._precision = torch.bfloat16 if has_bf16 else torch.float32
        parent = with_new_rows(Checkpoint.read(start.parent), start.symbols.target)
        self.network = network = parent.network(**_regularisation(parent, training.dropout))
        network.to(device.torch_name)
        torch.manual_seed(training.seed)
        self._weights = weights = TrainedWeights(network, parent, training)
        self.weights: Sequence[torch.nn.Parameter] = list(weights.parameters.values())
        self.model = HuggingFaceModel(network, parent, weights.merged)
        self.example = self.model.example
        self.fast_parts = ["one Adam group"] if worker.pads_batches else []
        if worker.uses_cpu_kernels:
            # With more threads, NumPy's and torch's thread pools would fight.
            with_numpy = not has_bf16 and device.threads == 1
            self.model.fast_path = FastPath(weights, parent.untrainable(), with_numpy)
            self.fast_parts = self.model.fast_path.parts
        self.most_tokens: int | None = None
        # Without LoRA, each part would cost a pass over all the weights' gradients.
        if training.lora and not device.on_gpu:
            layers = 2 * network.config.num_hidden_layers
            self.most_tokens = MOST_LORA_STATES_ON_CPU // (self.model.width * layers)
        rates = list(weights.rates.values())
        self._adam = Adam(self.weights, rates, training, start.updates, worker.pads_batches)

    def begin_update(self) -> None:
        torch.manual_seed(hash((self._training.seed, self._adam.steps, self._rank)))
        self.network.train()

    def backward(self, batch: Batch) -> torch.Tensor:
        training = self._training
        with computing_in(self._precision, self.model.device):
            losses, pieces = self.model.losses(batch, training.label_smoothing)
        # By a constant, so that a piece counts the same in a batch of short or of long lines.
        (losses.sum() / (training.batch_tokens * training.batches_per_update)).backward()  # type: ignore[no-untyped-call]
        self._weights.collect_gradients()
        return torch.stack([losses.sum().detach(), pieces.sum()])

    def step(self, pieces: torch.Tensor) -> torch.Tensor:
        return self._adam.step()

    def learning_rate(self) -> float:
        return (self._training.relative_lr or self._training.lr) * self._adam.share_of_rate()

    def loss(self, pairs: Sequence[Pair]) -> float:
        _, losses, pieces = zip(*self.model.scored(pairs), strict=True)
        return float(torch.cat(losses).sum() / torch.cat(pieces).sum()) / math.log(2)

    def save(self, state: Json, path: Path, with_optimizer: bool = True) -> None:
        """What resumes holds only the trained weights, as the parent has the others."""
        if not with_optimizer:
            self._weights.merged().write(path)
            return
        trained = {"weights": self._weights.state(), "optimizer": self._adam.state()}
        write_tensors({"format": FORMAT_VERSION, "state": state, **trained}, path)

    def restore(self, path: Path) -> Json:
        content = read_tensors(path)
        check_format(content["format"], path)
        self._weights.load(content["weights"])
        self._adam.load(content["optimizer"], content["state"]["step"])
        return dict(content["state"])


def _regularisation(start: Checkpoint, dropout: float) -> Json:
    """The one setting takes the place of all that the parent was trained with."""
    if start.config["model_type"] in T5_AND_ITS_KIN:
        return {"dropout_rate": dropout}
    others = ("attention_dropout", "activation_dropout", "encoder_layerdrop", "decoder_layerdrop")
    return {"dropout": dropout, **dict.fromkeys(others, 0.0)}
