"""What is asked of a search, and what a family gives the one search in torch.

Sentences come as ids, with their tags and without the marks that start and end them.
"""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from mtadapt.config.schema.decoding import Decoding, Precision
from mtadapt.encoding.framing import Pair
from mtadapt.encoding.prompts.prompter import NO_HINTS, Hints
from mtadapt.encoding.symbols import UNK

if TYPE_CHECKING:
    # An export that CTranslate2 runs has no torch.
    import torch


class Request(NamedTuple):
    """One source to translate."""

    source: Sequence[int]
    limit: int
    """The most pieces to write after the prefix."""
    prefix: Sequence[int] = ()
    """The target is made to start with these, even with a barred one."""
    barred: tuple[int, ...] = (UNK,)
    """Ids not to write."""
    stops_at_line_break: bool = False
    """Whether a language model has finished with the first piece that holds a line break."""
    hints: Hints = NO_HINTS
    """For an engine that writes a prompt."""


class Hypothesis(NamedTuple):
    """One translation that a search found."""

    ids: list[int]
    """What follows the prefix, without the end mark."""
    log_probability: float
    """In nats: the sum over `ids`, and over the end mark if the model wrote it."""
    is_finished: bool
    """Whether the model ended it. If not, it was stopped at the request's limit."""

    @property
    def pieces(self) -> int:
        """How many pieces `log_probability` is the sum over."""
        return len(self.ids) + 1 if self.is_finished else len(self.ids)


class Engine(Protocol):
    """Searches for translations, and scores given ones."""

    name: str

    @property
    def precision(self) -> Precision | None:
        """None for an endpoint, whose server does not say."""

    def search(self, requests: Sequence[Request], decoding: Decoding) -> list[list[Hypothesis]]:
        """Return from one to `decoding.beam` hypotheses for each request, best first."""

    def piece_scores(self, pairs: Sequence[Pair]) -> list[NDArray[np.float32]]:
        """Return the log probability of each piece of each target, and then of the end mark."""


class Stepper(Protocol):
    """Holds a model's state for one batch of hypotheses, with a row for each."""

    def step(self, written: "torch.Tensor") -> "torch.Tensor":
        """Return new logits (rows, symbols) for the piece that follows `written` (rows, length).

        The length is 0 at first, and grows by one with each call.
        """

    def reorder(self, rows: "torch.Tensor") -> None:
        """Go on with these rows of the last step. It is called once between any two steps.

        Each `beam` rows in turn come from one source. Sources keep their order, but may leave.
        """


class Decoder(Protocol):
    """A model that writes a piece at a time. It need not have an encoder."""

    name: str
    """Of what runs it. Each translation records this."""
    device: "torch.device"
    batch_tokens: int
    """The most source pieces in a batch."""
    unwritten: Collection[int]
    """Ids that it writes only in a prefix, such as padding and separators."""

    def start(self, sources: Sequence[Sequence[int]], beam: int) -> Stepper:
        """Read the sources, and return a stepper with `beam` rows for each in turn."""


class WritesText(Protocol):
    """Is a `Decoder` that can be asked to stop at a line break."""

    @property
    def line_breaks(self) -> Sequence[int]:
        """The ids whose text holds one."""
