"""A recurrent language model, which reads a source and goes on to write its translation."""

import math

import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pack_sequence

from mtadapt.encoding.symbols import BOS, EOS, PAD, separator_ids
from mtadapt.models.examples import NO_LOSS, Example, collate
from mtadapt.models.torch_files import read_tensors, write_tensors
from mtadapt.training.adam import clip_gradients


class Network(torch.nn.Module):
    def __init__(self, symbols, width):
        super().__init__()
        self.source_embeddings = torch.nn.Embedding(len(symbols.source), width)
        self.target_embeddings = torch.nn.Embedding(len(symbols.target), width)
        self.recurrence = torch.nn.GRU(width, width, batch_first=True)
        self.output = torch.nn.Linear(width, len(symbols.target))
        self.separators = separator_ids(symbols.target)

    def tensor(self, ids):
        return torch.tensor(ids, device=self.output.weight.device)

    def read(self, sources):
        """Give the state (1, batch, width) after each source."""
        embedded = [self.source_embeddings(self.tensor([*ids, EOS])) for ids in sources]
        return self.recurrence(pack_sequence(embedded, enforce_sorted=False))[1]

    def forward(self, ids, state):
        """Give the logits (batch, time, symbols) after `ids` (batch, time), and the new state."""
        outputs, state = self.recurrence(self.target_embeddings(ids), state)
        return self.output(outputs), state

    def example(self, pair):
        """A prime, which ends with the last separator, is not learnt."""
        ends = [n + 1 for n, id_ in enumerate(pair.target) if id_ in self.separators]
        given = max(ends, default=0)
        labels = [*[NO_LOSS] * given, *pair.target[given:], EOS]
        return Example(pair.source, [BOS, *pair.target], labels)

    def losses(self, batch):
        """Give each row's loss in nats, and its number of pieces."""
        sources = [ids[ids != PAD].tolist() for ids in batch.source]
        logits, _ = self(batch.inputs, self.read(sources))
        losses = cross_entropy(logits.mT, batch.labels, reduction="none")
        return losses.sum(1), batch.labels.ne(NO_LOSS).sum(1)

    @torch.no_grad()
    def scored(self, pairs):
        return self.losses(collate(list(map(self.example, pairs))).to(self.output.weight.device))


class LanguageModel:
    """It is both the `Model` and its `Decoder`."""

    name, batch_tokens = "language_model", 2048

    def __init__(self, symbols, width, device):
        self.device = torch.device(device.torch_name)
        self.network = Network(symbols, width).to(self.device)
        self.parameters = sum(weight.numel() for weight in self.network.parameters())
        self.unwritten = [BOS, PAD, *self.network.separators]

    def log_probabilities(self, pairs):
        losses, pieces = self.network.scored(pairs)
        return (-losses / pieces).cpu().numpy()

    def start(self, sources, beam):
        return Stepper(self.network, self.network.read(sources).repeat_interleave(beam, 1))


class Stepper:
    def __init__(self, network, state):
        self._network, self._state = network, state

    def step(self, written):
        last = written[:, -1:] if written.shape[1] else written.new_full((len(written), 1), BOS)
        logits, self._state = self._network(last, self._state)
        return logits[:, 0]

    def reorder(self, rows):
        self._state = self._state[:, rows]


class Learner:
    fast_parts, has_static_passes, most_tokens = (), False, None

    def __init__(self, start, training, worker):
        torch.manual_seed(training.seed)
        self._width, self._rate = start.architecture.width, training.lr
        self.model = LanguageModel(start.symbols, self._width, worker.device)
        self.network, self.example = self.model.network, self.model.network.example
        self.weights = list(self.network.parameters())
        if start.parent:
            self.network.load_state_dict(read_tensors(start.parent)["weights"])
        self._optimizer = torch.optim.Adam(self.weights, training.lr)

    def begin_update(self):
        """It has no dropout."""

    def backward(self, batch):
        losses, pieces = self.network.losses(batch)
        losses.sum().backward()
        return torch.stack([losses.sum().detach(), pieces.sum()])

    def step(self, pieces):
        self._optimizer.step()
        return clip_gradients(self.weights, 0)

    def learning_rate(self):
        return self._rate

    def loss(self, pairs):
        losses, pieces = self.network.scored(pairs)
        return (losses.sum() / pieces.sum()).item() / math.log(2)

    def save(self, state, path, with_optimizer=True):
        content = {"width": self._width, "weights": self.network.state_dict()}
        if with_optimizer:
            content |= {"state": state, "optimizer": self._optimizer.state_dict()}
        write_tensors(content, path)

    def restore(self, path):
        content = read_tensors(path)
        self.network.load_state_dict(content["weights"])
        self._optimizer.load_state_dict(content["optimizer"])
        return content["state"]


class LanguageModels:
    def learner(self, start, training, worker):
        return Learner(start, training, worker)

    def load(self, checkpoint, symbols, device):
        content = read_tensors(checkpoint)
        model = LanguageModel(symbols, content["width"], device)
        model.network.load_state_dict(content["weights"])
        return model

    def decoder(self, model, device):
        return model

    def average(self, snapshots, last, destination):
        contents = list(map(read_tensors, snapshots))
        means = {
            name: sum(content["weights"][name] for content in contents) / len(contents)
            for name in contents[0]["weights"]
        }
        write_tensors(contents[0] | {"weights": means}, destination)

    def count_parameters(self, architecture, symbols, options):
        return sum(weight.numel() for weight in Network(symbols, architecture.width).parameters())


FAMILY = LanguageModels()
