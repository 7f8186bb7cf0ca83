"""A recurrent language model, which reads a source and goes on to write its translation."""

import math

import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pack_sequence, pad_sequence

from mtadapt.encoding.symbols import BOS, EOS, PAD, separator_ids
from mtadapt.models.torch_files import read_tensors, write_tensors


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

    def losses(self, pairs):
        """Give each pair's loss in nats, and its number of target pieces after any prime."""
        rows = [self.tensor([BOS, *pair.target, EOS]) for pair in pairs]
        targets = pad_sequence(rows, batch_first=True, padding_value=PAD)  # (batch, time)
        logits, _ = self(targets[:, :-1], self.read([pair.source for pair in pairs]))
        labels = targets[:, 1:]
        # A prime ends with the last separator.
        is_separator = torch.isin(labels, self.tensor(self.separators))
        labels = labels.masked_fill(is_separator.flip(1).cumsum(1).flip(1) > 0, PAD)
        losses = cross_entropy(logits.mT, labels, ignore_index=PAD, reduction="none")
        return losses.sum(1), labels.ne(PAD).sum(1)


class LanguageModel:
    """It is both the `Model` and its `Decoder`."""

    name, batch_tokens = "language_model", 2048

    def __init__(self, symbols, width, device):
        self.device = torch.device(device.torch_name)
        self.network = Network(symbols, width).to(self.device)
        self.parameters = sum(weight.numel() for weight in self.network.parameters())
        self.unwritten = [BOS, PAD, *self.network.separators]

    @torch.no_grad()
    def log_probabilities(self, pairs):
        losses, pieces = self.network.losses(pairs)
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
    def __init__(self, start, training, worker):
        torch.manual_seed(training.seed)
        self._width, self._rate, self._workers = start.architecture.width, training.lr, worker.count
        self.model, self.fast_parts = LanguageModel(start.symbols, self._width, worker.device), []
        self._network = self.model.network
        if start.parent:
            self._network.load_state_dict(read_tensors(start.parent)["weights"])
        self._optimizer = torch.optim.Adam(self._network.parameters(), training.lr)

    def update(self, batches):
        for weight in self._network.parameters():
            weight.grad = torch.zeros_like(weight)
        nats, count = 0.0, 0
        for pairs in batches:
            losses, pieces = self._network.losses(pairs)
            losses.sum().backward()
            nats, count = nats + losses.sum().item(), count + pieces.sum().item()
        if self._workers > 1:
            for weight in self._network.parameters():
                torch.distributed.all_reduce(weight.grad)
        self._optimizer.step()
        return nats / max(count, 1) / math.log(2)

    def learning_rate(self):
        return self._rate

    @torch.no_grad()
    def loss(self, pairs):
        losses, pieces = self._network.losses(pairs)
        return (losses.sum() / pieces.sum()).item() / math.log(2)

    def save(self, state, path, with_optimizer=True):
        content = {"width": self._width, "weights": self._network.state_dict()}
        if with_optimizer:
            content |= {"state": state, "optimizer": self._optimizer.state_dict()}
        write_tensors(content, path)

    def restore(self, path):
        content = read_tensors(path)
        self._network.load_state_dict(content["weights"])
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
