"""One language's sentences, embedded as wholes and token by token."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import IO

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.embeddings import Embedding, Floats, unit


class TokenStates:
    """On disk, a byte for each value: a long document's would fill the memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._width = file, 0
        self.starts = [0]
        """Of each sentence, and of the next to come, in tokens."""

    def add(self, embeddings: Iterable[Embedding]) -> Floats:
        """Returns the embeddings of the whole sentences."""
        sentences = []
        for sentence, tokens in embeddings:
            scaled = tokens * (127 / np.abs(tokens).max(axis=1, keepdims=True))
            self._file.write(scaled.round().astype(np.int8).tobytes())
            self._width = tokens.shape[1]
            self.starts.append(self.starts[-1] + len(tokens))
            sentences.append(sentence)
        self._file.flush()
        return unit(np.array(sentences))

    def read(self, sentences: range) -> Floats:
        start, end = (self._width * self.starts[n] for n in (sentences.start, sentences.stop))
        values = np.frombuffer(os.pread(self._file.fileno(), end - start, start), np.int8)
        return unit(values.reshape(-1, self._width).astype(np.float32))


@dataclass(frozen=True)
class Side:
    vectors: Floats
    lengths: Floats
    headings: NDArray[np.bool_]
    states: TokenStates
    numbers: range
    """Those that its sentences have in `states`."""

    def __len__(self) -> int:
        return len(self.numbers)

    def token_starts(self) -> NDArray[np.int64]:
        starts = np.array(self.states.starts[self.numbers.start : self.numbers.stop + 1])
        return np.asarray(starts - starts[0])

    def tokens(self, sentences: range) -> Floats:
        return self.states.read(self.numbers[sentences.start : sentences.stop])

    def joined(self, sentences: Sequence[int]) -> Floats:
        return unit(np.sqrt(self.lengths[sentences]) @ self.vectors[sentences])
