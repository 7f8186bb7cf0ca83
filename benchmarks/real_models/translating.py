"""A test set from raw text to raw text, against `generate` and against bare CTranslate2."""

from collections.abc import Iterator
from functools import partial

from benchmarks.measuring import Row, Setup
from benchmarks.real_models import inputs
from benchmarks.translation_turns import (
    Side,
    Translate,
    bare_ctranslate2,
    best_precision,
    compared,
    ours,
    take_turns,
)


def rows(setup: Setup) -> Iterator[Row]:
    for model in inputs.models(setup):
        bundle, files = inputs.bundle_of(model, setup), inputs.published_files(model, setup)
        turns = [inputs.dev_pairs(model, setup, model.lines, n) for n in range(setup.rounds)]
        sizes = (64, 256) if setup.on_gpu else (8, 16)
        precision = best_precision(bundle, setup)
        sides = {
            "ours": ours([bundle], precision, setup),
            "generate": Side(_generating, (str(files), setup.on_gpu, precision), sizes),
            "bare": bare_ctranslate2(bundle, precision, setup),
        }
        if not setup.on_gpu:
            sides |= {"ours_int8": ours([bundle], "int8", setup)}
        found, name = take_turns(sides, turns), f"{model.name}_{setup.device}"
        yield compared(f"translating_{name}", found["ours"], found["generate"], 3)
        if not setup.on_gpu:
            yield compared(f"translating_int8_{name}", found["ours_int8"], found["generate"], 3)
        yield compared(f"translating_vs_bare_{name}", found["ours"], found["bare"], 0.9)


def _generating(files: str, on_gpu: bool, precision: str) -> Translate:
    from benchmarks.peers import plain_transformers as peer  # noqa: PLC0415

    return partial(peer.translate, *peer.load(files, on_gpu, dtype=precision))
