"""Writing a model of any family as a folder that CTranslate2 runs."""

from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs.model_spec import visit_spec

from mtadapt.store.files import atomic_path, remove

_LARGEST = 127


def convert(spec: Any, destination: Path, int8: bool = False) -> None:
    """`spec` comes from `Model.ctranslate2_spec`, and serves once."""
    if int8:
        visit_spec(spec, _quantise)
    spec.validate()
    spec.optimize()
    # A crash may have come after an earlier conversion.
    remove(destination)
    with atomic_path(destination) as scratch:
        scratch.mkdir()
        spec.save(str(scratch))


def _quantise(layer: Any, name: str, value: Any) -> None:
    """CTranslate2's own scale costs about half a BLEU point on a CPU without VNNI.

    Such a CPU adds the products of neighbouring weights in 16 bits. At this scale they fit.
    """
    if name.endswith("/weight"):
        weight = np.asarray(value)
        pairs = np.add.reduceat(weight, range(0, weight.shape[1], 2), axis=1)
        largest = np.maximum(*(np.abs(x).max(axis=1, initial=1e-20) for x in (weight, pairs)))
        layer.weight_scale = _LARGEST / largest
        layer.weight = np.rint(weight * layer.weight_scale[:, None]).astype(np.int8)
