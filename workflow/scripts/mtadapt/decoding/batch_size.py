"""How many source pieces an engine takes at once, and what it does if a GPU cannot hold them."""

import logging
from collections.abc import Callable, Sequence
from typing import TypeVar

from mtadapt.config.schema.decoding import Decoding, Precision
from mtadapt.errors import UserError

log = logging.getLogger(__name__)

Result = TypeVar("Result")
ADVICE_ON_MEMORY = (
    "Free the card or ask for a larger one, or compute on the CPU with "
    "`resources: {gpus: 0}` or `--cpu`."
)
# For one hypothesis, in float32: t5-base's keys and values, with the copies that reordering makes.
_BYTES_A_PIECE = 256 << 10
_MOST_GROWTH = 4
# In the words of CUDA, of cuBLAS and of Thrust
_OUT_OF_MEMORY = ("out of memory", "CUBLAS_STATUS_ALLOC_FAILED", "bad_alloc")


def is_out_of_memory(error: Exception) -> bool:
    """CTranslate2 has no such type of error, and torch has one only for its own allocator."""
    return any(words in str(error) for words in _OUT_OF_MEMORY)


class BatchSize:
    """Sizes batches by a card's free memory, and halves them for good each time that it runs out.

    A CPU has no `free_bytes`, and keeps the `usual` size. No batch is larger unless it `may_grow`.
    """

    def __init__(
        self, usual: int, free_bytes: int | None, precision: Precision, may_grow: bool
    ) -> None:
        self._usual, self._free_bytes = usual, free_bytes
        self._most = usual * _MOST_GROWTH if may_grow else usual
        self._bytes_a_piece = _BYTES_A_PIECE // (2 if precision in ("float16", "bfloat16") else 1)

    def tokens(self, decoding: Decoding | None = None) -> int:
        """Give the size for a search, or without `decoding` for scoring given targets."""
        # Random draws depend on the batches, and so these must not depend on other jobs' memory.
        if self._free_bytes is None or not decoding or decoding.sampling:
            return min(self._usual, self._most)
        fitting = self._free_bytes // (self._bytes_a_piece * decoding.beam)
        return max(min(fitting, self._most), 1)

    def until_it_fits(
        self,
        work: Callable[[int], Result],
        lengths: Sequence[int],
        decoding: Decoding | None,
    ) -> Result:
        """Call `work` with a size, and again with half of it while the card runs out of memory."""
        most_before = self._most
        while True:
            tokens = self.tokens(decoding)
            try:
                return work(tokens)
            except (RuntimeError, MemoryError) as error:
                if self._free_bytes is None or not is_out_of_memory(error):
                    raise
                tokens = min(tokens, len(lengths) * max(lengths))
                if len(lengths) == 1 or tokens < 2 * min(lengths):
                    # A server goes on, and its other sentences may fit as they did.
                    self._most = most_before
                    raise UserError(
                        "The GPU ran out of memory on a single sentence. A narrower `decode.beam` "
                        f"needs less. {ADVICE_ON_MEMORY}"
                    ) from error
            self._most = tokens // 2
            log.warning(f"The GPU ran out of memory, so batches now have {self._most:,} pieces.")
