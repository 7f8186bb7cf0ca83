"""Fine-tuning a language model through LoRA, as a `Learner`."""

from pathlib import Path

import torch

from mtadapt.config.schema.training import Lora, Training
from mtadapt.families.causal.adapters import Adapter
from mtadapt.families.causal.base import Base
from mtadapt.families.causal.model import CausalModel
from mtadapt.models.protocols import Start, Worker
from mtadapt.training.fine_tuner import MOST_LORA_STATES_ON_CPU, FineTuner

# A larger model's states would not fit on a card of 24 GB, and so are computed a second time.
MOST_PARAMETERS_TO_KEEP_STATES = 2e9


class CausalLearner(FineTuner):
    """Goes on with its parent's adapter, so it starts as its parent exactly."""

    # Its loss picks out the answers' states, whose number depends on the batch's values.
    has_static_passes = False

    def __init__(self, start: Start, training: Training, worker: Worker) -> None:
        assert start.parent
        adapter, device = Adapter.read(start.parent), worker.device
        torch.manual_seed(training.seed)
        self.model = model = CausalModel(Base.of(adapter, start.parent), adapter, device)
        model.make_trainable((training.lora or Lora()).rank, training.dropout)
        trained: dict[str, tuple[torch.nn.Parameter, float]] = {}
        for name, layer in model.lora.items():
            trained |= layer.trained(name, training)
        super().__init__(model, trained, start, training, worker)
        self.most_tokens: int | None = model.batch_tokens
        if not device.on_gpu:
            config = model.base.config
            states = config.hidden_size * config.num_hidden_layers
            self.most_tokens = MOST_LORA_STATES_ON_CPU // states
        if model.parameters > MOST_PARAMETERS_TO_KEEP_STATES:
            self.network.activation_checkpointing_enable()

    def save_model(self, path: Path) -> None:
        self.model.adapter().write(path)
