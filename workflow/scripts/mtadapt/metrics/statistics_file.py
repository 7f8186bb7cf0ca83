"""Each line's statistics, which a score's folder keeps for tables and the report."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from mtadapt.metrics import BY_SACREBLEU
from mtadapt.metrics.resampling import Scored, ratio
from mtadapt.metrics.scores import formula
from mtadapt.metrics.typography import alike_name

FILE = "lines.npz"
_METRIC_OF = {name: metric for metric in BY_SACREBLEU for name in (metric, alike_name(metric))}


def write_statistics(folder: Path, metrics: Mapping[str, Scored]) -> None:
    arrays: dict[str, Any] = {name: scored.statistics for name, scored in metrics.items()}
    np.savez(folder / FILE, **arrays)


def read_statistics(folder: Path, name: str, lang: str) -> Scored:
    from_totals = formula(_METRIC_OF[name], lang) if name in _METRIC_OF else ratio
    with np.load(folder / FILE) as arrays:
        return Scored(arrays[name], from_totals)
