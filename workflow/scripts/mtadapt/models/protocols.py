"""All that training, decoding, retrieval and export know of a family of models.

Sentences come as ids, with their tags and without an end mark, which is the family's own affair.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from mtadapt.config.schema.decoding import Decoding
from mtadapt.config.schema.training import Architecture, Training
from mtadapt.encoding.framing import Pair
from mtadapt.encoding.symbols import Symbols
from mtadapt.errors import UserError
from mtadapt.store.files import Json

Sentences = Sequence[Sequence[int]]
Floats = NDArray[np.float32]


class FineTuning(NamedTuple):
    """How a child of a pretrained model starts, and after how many updates its rate is spent."""

    parent: Path
    updates: int


Shape = Architecture | Json | FineTuning
"""For the child of a `checkpoint`, its family's own description."""


class DamagedCheckpointError(UserError):
    pass


@dataclass(frozen=True)
class Worker:
    """One of the `count` processes that train a model together."""

    count: int = 1
    rank: int = 0
    on_gpu: bool = False
    threads: int = 1
    """Of all the workers together."""
    mixed_precision: bool = False
    fast_path: bool | None = None


class Engine(Protocol):
    """Searches for translations."""

    name: str
    is_int8: bool

    def translate(
        self, sources: Sentences, decoding: Decoding, limits: Sequence[int]
    ) -> list[list[int]]:
        """Each translation has at most its own limit of pieces."""

    def continue_prefixes(
        self, sources: Sentences, prefixes: Sentences, decoding: Decoding, limit: int
    ) -> list[list[int]]:
        """What follows each forced prefix."""

    def piece_scores(self, pairs: Sequence[Pair]) -> list[Floats]:
        """The log probability of each piece of each target, and then of the end mark."""


class Encoder(Protocol):
    def embed(self, sources: Sentences, tags: int) -> Floats:
        """The mean of the last layer's states after the first `tags`, at unit length."""


class Model(Encoder, Protocol):
    parameters: int
    width: int

    def log_probabilities(self, pairs: Sequence[Pair]) -> Floats:
        """For each pair, the mean over its target's pieces after any prime, and the end mark."""

    def ctranslate2_spec(self, encoder_only: bool = False) -> Any | None:
        """None if CTranslate2 cannot run the model."""


class Learner(Protocol):
    """A model in training, with its optimiser."""

    fast_parts: list[str]
    """What the fast path replaces."""

    @property
    def model(self) -> Model: ...

    def update(self, batches: Sequence[Sequence[Pair]]) -> float:
        """Take one step and return its loss. A worker with no batch still takes part."""

    def learning_rate(self) -> float: ...

    def loss(self, pairs: Sequence[Pair]) -> float:
        """In bits for each target piece."""

    def save(self, state: Json, path: Path, with_optimizer: bool = True) -> None:
        """Through `atomic_path`, as a job may be killed at any moment."""

    def restore(self, path: Path, with_optimizer: bool = True) -> Json:
        """Also from a parent's file. Returns its `state`, or raises `DamagedCheckpointError`."""


class Dimensions(NamedTuple):
    encoder_layers: int
    decoder_layers: int
    width: int
    feed_forward: int
    heads: int


class Pretrained(Protocol):
    """A checkpoint from elsewhere."""

    sizes: list[int]
    """Of its source and target dictionaries."""
    shape: Json
    """What `Family.learner` is given to fine-tune it."""
    dimensions: Dimensions

    def save(self, langs: Sequence[str], symbols: Symbols, destination: Path) -> None:
        """As a checkpoint of ours, whose dictionaries have slots for tags at the end."""


class Family(Protocol):
    """The `FAMILY` of `families/NAME/family.py`."""

    packages: Sequence[str]
    """What an export needs for the family's own engine."""
    install: str
    """A command for what `packages` cannot say."""

    def learner(
        self,
        langs: Sequence[str],
        symbols: Symbols,
        shape: Shape,
        training: Training,
        worker: Worker,
        folder: Path,
    ) -> Learner: ...

    def pretrained(self, path: Path, trusted: bool) -> Pretrained:
        """Unless the file is `trusted`, reading it may run no code."""

    def load(self, checkpoint: Path, symbols: Symbols, device: str) -> Model: ...

    def engine(self, models: Sequence[Any], fast_path: bool | None) -> Engine:
        """Several of the family's models decode as an ensemble."""

    def count_parameters(self, shape: Architecture, symbols: Symbols, options: Json) -> int: ...

    def average(self, snapshots: Sequence[Path], last: Path, destination: Path) -> None:
        """The mean of the snapshots' weights, with the last optimiser state for a child."""

    def copy_weights(self, checkpoint: Path, destination: Path) -> None:
        """Without the optimiser's state, which is twice their size."""
