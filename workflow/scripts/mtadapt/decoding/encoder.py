"""Embeddings from an encoder that CTranslate2 runs, so that an export needs no torch."""

from pathlib import Path

import ctranslate2
import numpy as np

from mtadapt.corpora.text import batched
from mtadapt.encoding.symbols import EOS
from mtadapt.models.protocols import Floats, Sentences

LINES_AT_ONCE = 32


class CTranslate2Encoder:
    def __init__(self, folder: Path, threads: int) -> None:
        self._encoder = ctranslate2.Encoder(str(folder), intra_threads=threads)

    def embed(self, sources: Sentences, tags: int) -> Floats:
        sums = []
        for batch in batched(([*ids, EOS] for ids in sources), LINES_AT_ONCE):
            states = np.array(self._encoder.forward_batch(batch).last_hidden_state)
            sums += [
                own[tags : len(ids)].sum(axis=0) for own, ids in zip(states, batch, strict=True)
            ]
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True), np.float32)
