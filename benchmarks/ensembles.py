"""Decoding with the models that CTranslate2 cannot run, against fairseq-generate."""

from collections.abc import Iterator

from benchmarks.decoding import BRIEFLY, SYSTEM, against_fairseq, model_of
from benchmarks.inputs import public_plan
from benchmarks.measuring import Row, Setup

HYBRID = {"like": SYSTEM, "architecture": "hybrid"}
COPIES = 4
"""Each is loaded and run by itself, so they cost as much as different models would."""


def rows(setup: Setup) -> Iterator[Row]:
    plan = public_plan(setup.mirror, systems={SYSTEM: BRIEFLY, "hybrid": HYBRID})
    for stage, bundles in {
        "hybrid_decoding": [model_of(plan, "hybrid")],
        "ensemble_decoding": [model_of(plan, SYSTEM)] * COPIES,
    }.items():
        yield against_fairseq(stage, plan, bundles, 1.5, setup)
