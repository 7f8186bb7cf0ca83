"""Embedding sentences with a model of the sentence-transformers library."""

from collections.abc import Sequence
from pathlib import Path

from mtadapt.corpora.corpus import Segment
from mtadapt.errors import UserError
from mtadapt.installation import SENTENCE_MODELS_ARE_MISSING
from mtadapt.retrieval.index_shards import Embeddings
from mtadapt.retrieval.twins import fingerprints_of


class SentenceEmbedder:
    def __init__(self, folder: Path, on_gpu: bool = False) -> None:
        try:
            from sentence_transformers import SentenceTransformer  # noqa: PLC0415
            from transformers.utils import logging  # noqa: PLC0415
        except ModuleNotFoundError as error:
            raise UserError(SENTENCE_MODELS_ARE_MISSING) from error
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        device = "cuda" if on_gpu else "cpu"
        self._model = SentenceTransformer(str(folder), device=device, local_files_only=True)
        self.width: int = self._model.get_embedding_dimension()

    def embed(self, segments: Sequence[Segment]) -> Embeddings:
        sources = [segment.texts[0] for segment in segments]
        vectors = self._model.encode(sources, normalize_embeddings=True, show_progress_bar=False)
        return Embeddings(vectors.astype("float32"), fingerprints_of(segments))
