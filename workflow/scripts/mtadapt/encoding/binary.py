"""A corpus as subword ids, without tags, so that every system can share it."""

from collections.abc import Iterable
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.corpus import Corpus
from mtadapt.corpora.text import fingerprint
from mtadapt.encoding.tags import SECTIONS
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.progress import Progress
from mtadapt.store.files import Json, atomic_path, read_manifest


def encode_corpus(corpus: Corpus, vocabulary: Vocabulary, folder: Path) -> Json:
    """Write flat arrays, and return the manifest that gives their types."""
    arrays = {"sections": "u1", "headings": "?"}
    for lang in corpus.langs:
        arrays[f"ids.{lang}"] = "<u2" if vocabulary[lang].pieces <= 2**16 else "<u4"
        arrays[f"lengths.{lang}"] = "<i4"
        arrays[f"fingerprints.{lang}"] = "<u8"
    with ExitStack() as stack:
        paths = {name: stack.enter_context(atomic_path(folder / name)) for name in arrays}
        files = {name: stack.enter_context(path.open("wb")) for name, path in paths.items()}
        progress = Progress("lines", corpus.lines)
        for batch in corpus.batches():
            values: dict[str, Iterable[int]] = {
                "sections": map(SECTIONS.index, batch.sections()),
                "headings": batch.headings(),
            }
            for texts, lang in zip(batch.sides, corpus.langs, strict=True):
                encoded = vocabulary[lang].encode(texts, lang)
                values[f"ids.{lang}"] = chain.from_iterable(encoded)
                values[f"lengths.{lang}"] = map(len, encoded)
                values[f"fingerprints.{lang}"] = map(fingerprint, texts)
            for name, dtype in arrays.items():
                files[name].write(np.fromiter(values[name], dtype).tobytes())
            progress.advance(len(batch.sidecar))
    return {"langs": corpus.langs, "lines": corpus.lines, "arrays": arrays, "fingerprints": 2}


class EncodedCorpus:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        manifest = read_manifest(folder / "encoded.json")
        self._arrays = manifest["arrays"]
        self.lines: int = manifest["lines"]
        self.has_first_fingerprints = "fingerprints" not in manifest

    def __getitem__(self, name: str) -> NDArray[Any]:
        # A plain view is sliced several times faster than a memmap.
        return np.asarray(np.memmap(self._folder / name, self._arrays[name], mode="r"))
