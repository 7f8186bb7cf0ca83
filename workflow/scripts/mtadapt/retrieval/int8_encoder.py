"""Running a sentence model's BERT in CTranslate2, with 8-bit weights.

torch's own 8-bit layers move similarities by 0.13 on average, which is too far for the filter.
"""

import tempfile
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
import torch
from ctranslate2.converters.transformers import BertLoader

from mtadapt.errors import UserError
from mtadapt.models.conversion import convert

# Each short sentence's embedding must stay this close to its own in float32.
LEAST_COSINE = 0.98
_PROBES = [
    "The ferry leaves at 7:45, unless there is a storm.",
    "Les patients ont reçu 20 mg par jour pendant trois semaines.",
    "Die Datei konnte nicht geöffnet werden.",
    "Contents",
]
_ADVICE = "Remove `sentence_model_int8`, or name another `sentence_model`."


def use_int8(model: Any, threads: int) -> None:
    """The tokeniser, the pooling and any later layers stay those of sentence-transformers."""
    network = model[0].auto_model.requires_grad_(False)
    kind = network.config.model_type
    if kind != "bert":
        raise UserError(f"int8 needs a sentence model built on BERT, not on {kind}. {_ADVICE}")
    exact = model.encode(_PROBES, normalize_embeddings=True, show_progress_bar=False)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "model")
        convert(BertLoader()(network, model.tokenizer), folder, int8=True)
        encoder = ctranslate2.Encoder(str(folder), intra_threads=threads)

    def forward(input_ids: torch.Tensor, attention_mask: torch.Tensor, **_: Any) -> dict[str, Any]:
        rows = zip(input_ids, attention_mask.bool(), strict=True)  # Both are (batch, tokens).
        output = encoder.forward_batch([ids[is_text].tolist() for ids, is_text in rows])
        return {"last_hidden_state": torch.from_numpy(np.array(output.last_hidden_state))}

    network.forward = forward
    rounded = model.encode(_PROBES, normalize_embeddings=True, show_progress_bar=False)
    cosine = (exact * rounded).sum(axis=1).min()
    if not cosine >= LEAST_COSINE:
        raise UserError(
            f"int8 changes this sentence model too much: a sentence's embeddings in int8 and in "
            f"float32 have a cosine of {cosine:.3f}, which is below {LEAST_COSINE}. {_ADVICE}"
        )
