"""All that training, decoding, retrieval and export know of a family of models.

Sentences come as ids, with their tags and without an end mark, which is the family's own affair.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from mtadapt.config.schema.training import Architecture, Training
from mtadapt.device import CPU, Device
from mtadapt.encoding.framing import Pair
from mtadapt.encoding.prompts.templates import StatedPrompt
from mtadapt.encoding.symbols import Symbols
from mtadapt.errors import UserError
from mtadapt.models.search import Decoder
from mtadapt.store.files import Json

if TYPE_CHECKING:
    import torch

    from mtadapt.models.examples import Batch, Example

Sentences = Sequence[Sequence[int]]
Floats = NDArray[np.float32]


class DamagedCheckpointError(UserError):
    pass


class UnknownDirectionError(UserError):
    pass


@dataclass(frozen=True)
class Start:
    """Says what model a training starts from."""

    langs: Sequence[str]
    symbols: Symbols
    architecture: Architecture | None = None
    """None if the first ancestor was trained elsewhere."""
    parent: Path | None = None
    """The checkpoint in the parent's bundle. With None, the weights are random."""
    updates: int = 0
    """How many the training will take, unless its patience runs out."""


@dataclass(frozen=True)
class Worker:
    """One of the `count` processes that train a model together, and share the device's threads."""

    device: Device = CPU
    count: int = 1
    rank: int = 0

    @property
    def pads_batches(self) -> bool:
        """On a card, the fast path pads batches to a few shapes, and captures their passes."""
        return self.device.is_fast and self.device.on_gpu

    @property
    def uses_cpu_kernels(self) -> bool:
        """On a CPU, it has kernels of our own, whose work depends on a batch's values."""
        return self.device.is_fast and not self.pads_batches


class Model(Protocol):
    """Holds a network that is ready to score and translate."""

    parameters: int

    def log_probabilities(self, pairs: Sequence[Pair]) -> Floats:
        """Give each pair's mean over its target's pieces after any prime, and the end mark."""


class Encoder(Protocol):
    """Embeds sentences. A model is one too if its family declares `has_encoder`."""

    def embed(self, sources: Sentences, tags: int) -> Floats:
        """Give the mean of the last layer's states after the first `tags`, at unit length."""


class EncodingModel(Model, Encoder, Protocol):
    """Is a model with an encoder, whose embeddings have `width` numbers."""

    width: int


@runtime_checkable
class Convertible(Protocol):
    """Describes itself to CTranslate2. A model that does not is always searched in torch."""

    def ctranslate2_spec(self, encoder_only: bool = False) -> Any | None:
        """Give None if CTranslate2 cannot run this particular model."""


class Learner(Protocol):
    """Holds a model in training, with its optimiser. `training/updates.py` takes its updates."""

    network: "torch.nn.Module"
    weights: "Sequence[torch.nn.Parameter]"
    """All that is trained. The loop sums their gradients over the workers, and clears them."""
    fast_parts: list[str]
    """What the fast path replaces."""
    has_static_passes: bool
    """Whether `backward` can keep the promise of `Batch.is_static`."""
    most_tokens: int | None
    """A batch with more is taken in parts, to save memory."""

    @property
    def model(self) -> Model: ...

    def example(self, pair: Pair) -> "Example":
        """Give the pair as the network reads it."""

    def begin_update(self) -> None:
        """Turn dropout on, and seed it from the number of steps, so that it survives resuming."""

    def backward(self, batch: "Batch") -> "torch.Tensor":
        """Add to the gradients. Return two numbers: the loss in nats, and the pieces it is of."""

    def step(self, pieces: "torch.Tensor") -> "torch.Tensor":
        """Move the weights by the gradients of this many pieces, and return the gradients' norm."""

    def learning_rate(self) -> float:
        """Give the current rate, for the training curves."""

    def loss(self, pairs: Sequence[Pair]) -> float:
        """Score these pairs without learning, in bits for each target piece."""

    def save(self, state: Json, path: Path, with_optimizer: bool = True) -> None:
        """Write a checkpoint with `write_tensors`, as a job may be killed at any moment.

        `restore` reads one with the optimiser, and `Family.load` one without. If the family
        declares `passes_on_optimizer`, `Family.load` must read both.
        """

    def restore(self, path: Path) -> Json:
        """Resume from a checkpoint and return its `state`, or raise `DamagedCheckpointError`."""


class Family(Protocol):
    """Makes learners and models. It is the `FAMILY` of `families/NAME/family.py`.

    A family's declaration says which of the protocols below it must implement as well.
    """

    def learner(self, start: Start, training: Training, worker: Worker) -> Learner:
        """Build a model to train, which has the weights of `start.parent` if there is one."""

    def load(self, checkpoint: Path, symbols: Symbols, device: Device) -> Model:
        """Read a bundle's checkpoint, which must record the model's shape, onto the device."""

    def decoder(self, model: Any, device: Device) -> Decoder:
        """Give what the torch search needs of a model that `load` or a learner gave.

        The search turns gradients off. Dropout is the family's to turn off, and on in training.
        """

    def average(self, snapshots: Sequence[Path], last: Path, destination: Path) -> None:
        """Write the snapshots' mean, with the optimiser of `last` if the family passes that on."""


class BuildsArchitectures(Protocol):
    """Is a family that `starts_from` an `architecture`."""

    def count_parameters(self, architecture: Architecture, symbols: Symbols, options: Json) -> int:
        """Count such a model's weights without training it. `options` is `training.fairseq`."""


class CopiesWeights(Protocol):
    """Is a family that declares `passes_on_optimizer` or `stores_adapters`."""

    def copy_weights(self, checkpoint: Path, destination: Path) -> None:
        """Copy a checkpoint without the optimiser's state, and an adapter with its base."""


class ExportsToTransformers(Protocol):
    """Is a family that declares `exports_to_transformers`."""

    def write_plain_folder(
        self, bundle: Any, tags: Mapping[int, str], generation: Mapping[str, Any], folder: Path
    ) -> str:
        """Write a `Bundle` as transformers saves a model, and return its prompt."""


class Dimensions(NamedTuple):
    encoder_layers: int
    decoder_layers: int
    width: int
    feed_forward: int
    heads: int


class ForeignCheckpoint(Protocol):
    """Holds a checkpoint that was trained elsewhere."""

    sizes: list[int]
    """Of its source and target dictionaries."""
    shape: Json
    """The family's own description of it, which its descendants' manifests keep as `shape`."""
    dimensions: Dimensions

    def save(self, langs: Sequence[str], symbols: Symbols, destination: Path) -> None:
        """Write it as a checkpoint of ours, whose dictionaries end with slots for tags."""


class ReadsCheckpoints(Protocol):
    """Is a family that `starts_from` a `checkpoint`."""

    def read_checkpoint(self, path: Path, trusted: bool) -> ForeignCheckpoint:
        """Read the user's file. Unless it is `trusted`, that may run no code."""


@dataclass(frozen=True)
class TokeniserRequest:
    name: str
    files: Path
    langs: Sequence[str]
    prompt: StatedPrompt
    language_tokens: Mapping[str, str]


Stack = Literal["encoder", "decoder"]


class Shrinks(Protocol):
    """Is a family that `shrinks`."""

    def shrink(
        self, parent: Path, symbols: Sequence[str], layers: Mapping[Stack, int], destination: Path
    ) -> Dimensions:
        """Write a checkpoint with only these of the parent's symbols, and so many of its layers."""


class ReadsPretrained(Protocol):
    """Is a family that `starts_from` a `pretrained` model."""

    def import_tokeniser(self, request: TokeniserRequest, folder: Path) -> Json:
        """Write a vocabulary and return its manifest, or raise `UnknownDirectionError`."""

    def import_weights(
        self, name: str, files: Path, tokeniser: Json, symbols: Sequence[str], destination: Path
    ) -> Dimensions:
        """Write the weights as a checkpoint of ours. `tokeniser` is the vocabulary's manifest."""
