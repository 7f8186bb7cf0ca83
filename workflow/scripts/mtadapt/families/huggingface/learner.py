"""Fine-tuning a transformers network with AdamW, as a `Learner`."""

import math
from collections.abc import Sequence
from pathlib import Path

import torch
import torch.distributed

from mtadapt.config.schema.training import Training
from mtadapt.encoding.framing import Pair
from mtadapt.families.huggingface.architectures import T5_AND_ITS_KIN
from mtadapt.families.huggingface.checkpoints import Checkpoint
from mtadapt.families.huggingface.fast.path import FastPath
from mtadapt.families.huggingface.model import HuggingFaceModel
from mtadapt.families.huggingface.new_rows import with_new_rows
from mtadapt.families.huggingface.trained_weights import TrainedWeights
from mtadapt.models.protocols import Start, Worker
from mtadapt.models.torch_device import computing_in, precision_of
from mtadapt.models.torch_files import read_tensors, write_tensors
from mtadapt.store.files import FORMAT_VERSION, Json, check_format
from mtadapt.training.splitting import split_to

# Tokens times width times layers. LoRA is chosen to save memory, and this many take about 0.7 GB.
MOST_LORA_STATES_ON_CPU = 8_000_000


class HuggingFaceLearner:
    def __init__(self, start: Start, training: Training, worker: Worker) -> None:
        assert start.parent
        self._training, self._worker, self._last_step = training, worker, start.updates
        self._step, device = 0, worker.device
        # T5 overflows in float16.
        has_bf16 = precision_of(device) is torch.bfloat16
        self._precision = torch.bfloat16 if has_bf16 else torch.float32
        parent = with_new_rows(Checkpoint.read(start.parent), start.symbols.target)
        network = parent.network(**_regularisation(parent, training.dropout))
        network.to(device.torch_name)
        torch.manual_seed(training.seed)
        self._weights = weights = TrainedWeights(network, parent, training)
        self.model = HuggingFaceModel(network, parent, weights.merged)
        self.fast_parts = []
        if device.is_fast:
            # With more threads, NumPy's and torch's thread pools would fight.
            with_numpy = not device.on_gpu and not has_bf16 and device.threads == 1
            self.model.fast_path = FastPath(weights, parent.untrainable(), with_numpy)
            self.fast_parts = self.model.fast_path.parts
        groups = [{"params": [weight]} for weight in weights.parameters.values()]
        self._optimizer = torch.optim.AdamW(
            groups, betas=training.adam_betas, weight_decay=0, fused=True
        )

    def update(self, batches: Sequence[Sequence[Pair]]) -> float:
        training, model = self._training, self.model
        # Dropout then depends on the step alone, and so survives resuming.
        torch.manual_seed(hash((training.seed, self._step, self._worker.rank)))
        model.network.train()
        # An update that ran out of memory may have left some.
        self._weights.drop_gradients()
        totals = torch.zeros(2, device=model.device)
        for pairs in self._in_parts(batches):
            with computing_in(self._precision, model.device):
                losses, pieces = model.losses(pairs, training.label_smoothing)
            # By a constant, so that a piece counts the same in a batch of short or of long lines.
            (losses.sum() / (training.batch_tokens * training.batches_per_update)).backward()  # type: ignore[no-untyped-call]
            totals += torch.stack([losses.sum().detach(), pieces.sum()])
        self._weights.collect_gradients()
        weights = list(self._weights.parameters.values())
        if self._worker.count > 1:
            for tensor in (totals, *(weight.grad for weight in weights)):
                torch.distributed.all_reduce(tensor)
        norm = torch.nn.utils.clip_grad_norm_(weights, training.clip_norm or math.inf)
        if not norm.isfinite():
            raise FloatingPointError
        rates = self._weights.rates.values()
        for group, rate in zip(self._optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * self._share_of_rate()
        self._optimizer.step()
        self._optimizer.zero_grad()
        self._step += 1
        return float(totals[0] / totals[1]) / math.log(2)

    def learning_rate(self) -> float:
        return (self._training.relative_lr or self._training.lr) * self._share_of_rate()

    def loss(self, pairs: Sequence[Pair]) -> float:
        _, losses, pieces = zip(*self.model.scored(pairs), strict=True)
        return float(torch.cat(losses).sum() / torch.cat(pieces).sum()) / math.log(2)

    def save(self, state: Json, path: Path, with_optimizer: bool = True) -> None:
        """What resumes holds only the trained weights, as the parent has the others."""
        if not with_optimizer:
            self._weights.merged().write(path)
            return
        trained = {"weights": self._weights.state(), "optimizer": self._optimizer.state_dict()}
        write_tensors({"format": FORMAT_VERSION, "state": state, **trained}, path)

    def restore(self, path: Path) -> Json:
        content = read_tensors(path)
        check_format(content["format"], path)
        self._weights.load(content["weights"])
        self._optimizer.load_state_dict(content["optimizer"])
        self._step = content["state"]["step"]
        return dict(content["state"])

    def _in_parts(self, batches: Sequence[Sequence[Pair]]) -> Sequence[Sequence[Pair]]:
        """Without LoRA, each part would cost a pass over all the weights' gradients."""
        if self._worker.device.on_gpu or not self._training.lora:
            return batches
        layers = 2 * self.model.network.config.num_hidden_layers
        tokens = MOST_LORA_STATES_ON_CPU // (self.model.width * layers)
        return [part for batch in batches for part in split_to(batch, tokens)]

    def _share_of_rate(self) -> float:
        """It rises through the warm-up, and falls in a line to nothing after the last update."""
        warmup = min(self._training.warmup_updates, self._last_step)
        falling = (self._last_step - self._step) / (self._last_step - warmup + 1)
        return min((self._step + 1) / warmup, falling)


def _regularisation(start: Checkpoint, dropout: float) -> Json:
    """The one setting takes the place of all that the parent was trained with."""
    if start.config["model_type"] in T5_AND_ITS_KIN:
        return {"dropout_rate": dropout}
    others = ("attention_dropout", "activation_dropout", "encoder_layerdrop", "decoder_layerdrop")
    return {"dropout": dropout, **dict.fromkeys(others, 0.0)}
