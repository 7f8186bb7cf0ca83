"""The keys of `sentence_keys`, from an encoder that CTranslate2 runs."""

from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.text import batched
from mtadapt.encoding.subwords import Subwords
from mtadapt.encoding.symbols import EOS
from mtadapt.nmt.settings import MOST_SOURCE_PIECES

LINES_AT_ONCE = 32


class ConvertedKeyEncoder:
    def __init__(
        self, folder: Path, subwords: Subwords, lang: str, tags: Sequence[int], threads: int
    ) -> None:
        self._encoder = ctranslate2.Encoder(str(folder), intra_threads=threads)
        self._subwords, self._lang, self._tags = subwords, lang, subwords.slot_ids(tags)

    def embed(self, lines: Sequence[str]) -> NDArray[np.float32]:
        sums = []
        for batch in batched(self._subwords.encode(lines, self._lang), LINES_AT_ONCE):
            sources = [[*self._tags, *ids[:MOST_SOURCE_PIECES], EOS] for ids in batch]
            states = np.array(self._encoder.forward_batch(sources).last_hidden_state)
            sums += [
                own[len(self._tags) : len(source)].sum(axis=0)
                for own, source in zip(states, sources, strict=True)
            ]
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True), np.float32)
