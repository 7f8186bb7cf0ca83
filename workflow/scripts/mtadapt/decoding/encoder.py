"""Embeddings from an encoder that CTranslate2 runs, so that an export needs no torch."""

from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np

from mtadapt.corpora.text import batched
from mtadapt.decoding.ctranslate2_engine import control_tokens_of, open_model
from mtadapt.encoding.symbols import EOS
from mtadapt.models.protocols import Floats, Sentences

LINES_AT_ONCE = 32


class CTranslate2Encoder:
    def __init__(self, folder: Path, symbols: Sequence[str], threads: int) -> None:
        self._controls = control_tokens_of(folder).as_ids({s: n for n, s in enumerate(symbols)})
        self._encoder = open_model(ctranslate2.Encoder, folder, intra_threads=threads)

    def embed(self, sources: Sentences, tags: int) -> Floats:
        sums, before = [], self._controls.before_source
        after = self._controls.after_source or [EOS]
        for batch in batched(([*before, *ids, *after] for ids in sources), LINES_AT_ONCE):
            states = np.array(self._encoder.forward_batch(batch).last_hidden_state)
            # `states` is (sentences, length, width).
            sums += [
                sentence[len(before) + tags : len(ids)].sum(axis=0)
                for sentence, ids in zip(states, batch, strict=True)
            ]
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True), np.float32)
