"""Fine-tuning a transformers network with AdamW, as a `Learner`."""

from pathlib import Path

import torch

from mtadapt.config.schema.training import Training
from mtadapt.families.huggingface.architectures import T5_AND_ITS_KIN
from mtadapt.families.huggingface.checkpoints import Checkpoint
from mtadapt.families.huggingface.fast.path import FastPath
from mtadapt.families.huggingface.model import HuggingFaceModel
from mtadapt.families.huggingface.new_rows import with_new_rows
from mtadapt.families.huggingface.trained_weights import TrainedWeights
from mtadapt.models.examples import Batch
from mtadapt.models.protocols import Start, Worker
from mtadapt.store.files import Json
from mtadapt.training.fine_tuner import MOST_LORA_STATES_ON_CPU, FineTuner


class HuggingFaceLearner(FineTuner):
    has_static_passes = True

    def __init__(self, start: Start, training: Training, worker: Worker) -> None:
        assert start.parent
        device = worker.device
        parent = with_new_rows(Checkpoint.read(start.parent), start.symbols.target)
        network = parent.network(**_regularisation(parent, training.dropout))
        network.to(device.torch_name)
        torch.manual_seed(training.seed)
        self._weights = weights = TrainedWeights(network, parent, training)
        self.model = HuggingFaceModel(network, parent, weights.merged)
        trained = {n: (weight, weights.rates[n]) for n, weight in weights.parameters.items()}
        super().__init__(self.model, trained, start, training, worker)
        if worker.uses_cpu_kernels:
            # With more threads, NumPy's and torch's thread pools would fight.
            with_numpy = self._precision is torch.float32 and device.threads == 1
            self.model.fast_path = FastPath(weights, parent.untrainable(), with_numpy)
            self.fast_parts = self.model.fast_path.parts
        self.most_tokens: int | None = None
        # Without LoRA, each part would cost a pass over all the weights' gradients.
        if training.lora and not device.on_gpu:
            layers = 2 * network.config.num_hidden_layers
            self.most_tokens = MOST_LORA_STATES_ON_CPU // (self.model.width * layers)

    def backward(self, batch: Batch) -> torch.Tensor:
        totals = super().backward(batch)
        self._weights.collect_gradients()
        return totals

    def save_model(self, path: Path) -> None:
        self._weights.merged().write(path)


def _regularisation(start: Checkpoint, dropout: float) -> Json:
    """The one setting takes the place of all that the parent was trained with."""
    if start.config["model_type"] in T5_AND_ITS_KIN:
        return {"dropout_rate": dropout}
    others = ("attention_dropout", "activation_dropout", "encoder_layerdrop", "decoder_layerdrop")
    return {"dropout": dropout, **dict.fromkeys(others, 0.0)}
