"""Writing a model of any family as a folder that CTranslate2 runs."""

from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs.model_spec import visit_spec

from mtadapt.models.bundle import Bundle
from mtadapt.models.protocols import Convertible, Model
from mtadapt.store.files import atomic_path, remove

_LARGEST, _TINY = 127, 1e-6
# A multilingual embedding table can take over a gigabyte.
_ROWS_AT_ONCE = 8192


def spec_of(model: Model, encoder_only: bool = False) -> Any | None:
    """Describe a model to CTranslate2, or give None if that cannot run it."""
    return model.ctranslate2_spec(encoder_only) if isinstance(model, Convertible) else None


def convert_bundle(bundle: Bundle, destination: Path) -> bool:
    """Write it with any adapter merged, and tell whether CTranslate2 can run it."""
    spec = spec_of(bundle.load())
    if spec:
        convert(spec, destination)
    return bool(spec)


def convert(spec: Any, destination: Path, int8: bool = False) -> None:
    """Write the folder that CTranslate2 runs. `spec` comes from `spec_of`, and serves once."""
    if int8:
        _balance_output_layer(getattr(spec, "decoder", None))
        visit_spec(spec, _quantise)
    spec.validate()
    spec.optimize()
    # A crash may have come after an earlier conversion.
    remove(destination)
    with atomic_path(destination) as scratch:
        scratch.mkdir()
        spec.save(str(scratch))


def _balance_output_layer(decoder: Any) -> None:
    """Gives the same probabilities, from numbers that lose far less to rounding.

    T5's last layer norm makes a few units huge, and 8 bits then leave little for the others.
    So each unit's scale is shared evenly between the norm and the output layer, as in SmoothQuant
    (Xiao et al. 2023). What all the output rows have in common moves every logit alike, and goes.
    """
    norm = getattr(decoder, "layer_norm", None)
    if norm is None:
        return
    weight, gamma = np.asarray(decoder.projection.weight), np.asarray(norm.gamma)
    centred = weight - weight.mean(axis=0)
    # The table is large, and these two make no further copy of it.
    spread = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(centred))
    scales = np.sqrt((np.abs(gamma) + _TINY) / (spread + _TINY))  # (width)
    centred *= scales
    decoder.projection.weight, norm.gamma = centred, gamma / scales
    if hasattr(norm, "beta"):
        norm.beta = np.asarray(norm.beta) / scales


def _quantise(layer: Any, name: str, value: Any) -> None:
    if name.endswith("/weight"):
        parts = np.split(np.asarray(value), range(_ROWS_AT_ONCE, len(value), _ROWS_AT_ONCE))
        rounded = zip(*map(_rounded_with_scales, parts), strict=True)
        layer.weight, layer.weight_scale = map(np.concatenate, rounded)


def _rounded_with_scales(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """CTranslate2's own scale costs about half a BLEU point on a CPU without VNNI.

    Such a CPU adds the products of neighbouring weights in 16 bits. At this scale they fit.
    """
    pairs = np.add.reduceat(weight, range(0, weight.shape[1], 2), axis=1)
    largest = np.maximum(*(np.abs(x).max(axis=1, initial=1e-20) for x in (weight, pairs)))
    scales = _LARGEST / largest
    return np.rint(weight * scales[:, None]).astype(np.int8), scales
