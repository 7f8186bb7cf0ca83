"""Embedding sentences with a model of the sentence-transformers library."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.embeddings import Embedding, Floats, unit
from mtadapt.corpora.text import batched
from mtadapt.device import CPU, Device
from mtadapt.errors import UserError
from mtadapt.installation import SENTENCE_MODELS_ARE_MISSING
from mtadapt.retrieval.index_shards import Embeddings
from mtadapt.retrieval.twins import fingerprints_of

LINES_AT_ONCE = 1024
BATCH_SIZES = {"cpu": 8, "cuda": 128}


class SentenceEmbedder:
    def __init__(self, folder: Path, device: Device = CPU, precision: object = "float32") -> None:
        if device.owns_process:
            # The library would draw a bar into a job's log as it loads the weights.
            os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
        try:
            from sentence_transformers import SentenceTransformer  # noqa: PLC0415
        except ModuleNotFoundError as error:
            raise UserError(SENTENCE_MODELS_ARE_MISSING) from error
        self._model = SentenceTransformer(
            str(folder),
            device=device.kind,
            local_files_only=True,
            # Or on a GPU, transformers would fetch kernels from the Hub, and run them.
            model_kwargs={"dtype": precision, "use_kernels": False},
        )
        # A batch is padded to its longest line, and on a CPU a small one costs no more a token.
        self._batch_size = BATCH_SIZES[device.kind]
        self.width: int = self._model.get_embedding_dimension()

    def use_int8(self, threads: int) -> None:
        """For an embedder in float32 on the CPU."""
        from mtadapt.retrieval.int8_encoder import use_int8  # noqa: PLC0415

        use_int8(self._model, threads)

    def embed(self, segments: Sequence[Segment]) -> Embeddings:
        sources = [segment.texts[0] for segment in segments]
        return Embeddings(self.vectors(sources), fingerprints_of(segments))

    def vectors(self, texts: Sequence[str]) -> Floats:
        return unit(self._encode(texts).astype("float32"))

    def with_tokens(self, texts: Sequence[str]) -> Iterator[Embedding]:
        for batch in batched(texts, LINES_AT_ONCE):
            for output in self._encode(batch, output_value=None):
                tokens = output["token_embeddings"][output["attention_mask"].bool()]
                # The first and last only mark the ends.
                tokens = tokens[1:-1] if len(tokens) > 2 else tokens  # (tokens, width)
                states = (output["sentence_embedding"], tokens)
                yield Embedding(*(state.float().cpu().numpy() for state in states))

    def _encode(self, texts: Sequence[str], **options: Any) -> Any:
        return self._model.encode(
            list(texts), batch_size=self._batch_size, show_progress_bar=False, **options
        )
