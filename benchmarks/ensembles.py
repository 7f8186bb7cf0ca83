"""Decoding with the models that CTranslate2 cannot run."""

from collections.abc import Iterator

from benchmarks.decoding import compare
from benchmarks.measuring import Row, Setup


def rows(setup: Setup) -> Iterator[Row]:
    yield compare("hybrid_decoding", "de_en_all_hybrid", 1.5, setup)
    yield compare("ensemble_decoding", "de_en_all", 1.5, setup)
