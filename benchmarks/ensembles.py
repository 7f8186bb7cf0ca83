"""Decoding with the models that CTranslate2 cannot run."""

from collections.abc import Iterator

from benchmarks.decoding import compare_all
from benchmarks.measuring import Row, Setup


def rows(setup: Setup) -> Iterator[Row]:
    systems = {"hybrid_decoding": "de_en_all_hybrid", "ensemble_decoding": "de_en_all"}
    return compare_all(systems, 1.5, setup)
