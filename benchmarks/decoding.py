"""A fairseq model against bare CTranslate2 and fairseq-generate. Loading is not timed."""

import re
import statistics
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.inputs import LANGS, binarise, built, public_plan, whole_pairs
from benchmarks.measuring import Row, Setup, row
from benchmarks.processes import Fairseq, OwnProcess, stock_fairseq
from benchmarks.translation_turns import (
    bare_ctranslate2,
    best_precision,
    compared,
    ours,
    take_turns,
)
from mtadapt.config.schema.decoding import Decoding, Precision
from mtadapt.device import Device, tune_process
from mtadapt.encoding.tags import Tagging
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.metrics.scores import bleu
from mtadapt.models.bundle import CHECKPOINT
from mtadapt.plan.plan import Plan
from mtadapt.translator.opening import open_translator

SYSTEM = "E1"
BRIEFLY = {"training": {"max_updates": 1000, "select": "loss"}}
BATCH_TOKENS = {"cpu": [512, 1024, 2048, 4096, 8192], "gpu": [4096, 16384, 65536]}
LINES, LINES_TO_WARM_UP = {"cpu": 400, "gpu": 2000}, 8
MOST_BLEU_LOST = 0.2


def rows(setup: Setup) -> Iterator[Row]:
    plan = public_plan(setup.mirror, systems={SYSTEM: BRIEFLY})
    bundle, turns = model_of(plan, SYSTEM), [_dev_pairs(plan, setup)] * setup.rounds
    stages: dict[str, Precision] = {"decoding": best_precision(bundle, setup)}
    if not setup.on_gpu:
        stages["backtranslation"] = "int8"
    for stage, precision in stages.items():
        sides = {
            "ours": ours([bundle], precision, setup),
            "bare": bare_ctranslate2(bundle, precision, setup),
        }
        found = take_turns(sides, turns)
        yield compared(f"{stage}_{setup.device}", found["ours"], found["bare"], 0.9)
    yield against_fairseq("decoding_vs_fairseq", plan, [bundle], None, setup)


def model_of(plan: Plan, system: str) -> Path:
    return built(plan, plan.models.model(plan.trained[system]))


def against_fairseq(
    stage: str, plan: Plan, bundles: list[Path], target: float | None, setup: Setup
) -> Row:
    lines, references = zip(*_dev_pairs(plan, setup), strict=True)
    vocabulary, lang = Vocabulary(bundles[0]), LANGS[1]
    sides = zip(LANGS, (lines, references), strict=True)
    ids = [vocabulary[each].encode(texts, each) for each, texts in sides]
    times, ratios = [], []
    with stock_fairseq() as fairseq, OwnProcess() as process:
        data = binarise(fairseq, {"test": ids}, vocabulary.symbols(LANGS), setup.scratch)
        generate = partial(_generate, fairseq, [*data, *_options(bundles, setup.on_gpu)])
        if setup.on_gpu:
            # Or its first batch size would pay for starting CUDA.
            generate(BATCH_TOKENS["gpu"][-1])
        size = min(BATCH_TOKENS[setup.device], key=lambda size: generate(size)[0])
        for _ in range(setup.rounds):
            seconds, outputs = process.call(_translate, bundles, lines, setup.on_gpu)
            peer_seconds, found = generate(size)
            times.append(seconds)
            ratios.append(peer_seconds / seconds)
        megabytes = process.peak_megabytes()
    theirs = [vocabulary[lang].decode(each, lang) for each in found]
    scores = [bleu(texts, references, lang) for texts in (outputs, theirs)]
    details = (
        f"{len(lines):,} sentences at {len(lines) / statistics.median(times):,.0f} a second; "
        f"BLEU {scores[0]:.2f} against {scores[1]:.2f} at --max-tokens {size}"
    )
    agrees = scores[0] >= scores[1] - MOST_BLEU_LOST
    return row(f"{stage}_{setup.device}", ratios, target, megabytes, agrees, details)


def _dev_pairs(plan: Plan, setup: Setup) -> list[Sequence[str]]:
    """Of dev sets, so that no setting is chosen on a test set."""
    sets = plan.trained[SYSTEM].dev
    return [pair for dev in sets for pair in whole_pairs(plan, dev, LANGS)][: LINES[setup.device]]


def _translate(bundles: list[Path], lines: list[str], on_gpu: bool) -> tuple[float, list[str]]:
    device = tune_process(Device(gpus=int(on_gpu), fast_path=True))
    # As the peer has `--fp16` on a GPU.
    translator = open_translator(bundles, Decoding(precision="float16" if on_gpu else None), device)
    translator.translate(lines[:LINES_TO_WARM_UP], Tagging())
    start = time.perf_counter()
    outputs = translator.translate(lines, Tagging())
    return time.perf_counter() - start, outputs


def _options(bundles: list[Path], on_gpu: bool) -> list[str]:
    return [
        f"--path={':'.join(str(bundle / CHECKPOINT) for bundle in bundles)}",
        f"--beam={Decoding().beam}",
        f"--lenpen={Decoding().length_penalty}",
        # Our limit, on average. Its own, of 200, would let it ramble for longer.
        "--max-len-a=2",
        "--max-len-b=26",
        "--num-workers=0",
        "--with-hybrid",
        "--fp16" if on_gpu else "--cpu",
    ]


def _generate(
    fairseq: Fairseq, command: list[str], batch_tokens: int
) -> tuple[float, list[list[int]]]:
    output = fairseq("generate", *command, f"--max-tokens={batch_tokens}")
    found = {int(n): text for n, text in re.findall(r"^H-(\d+)\t.*\t(.*)$", output, re.MULTILINE)}
    (rate,) = re.findall(r"\(([\d.]+) sentences/s", output)
    ids = [[int(word) for word in found[n].split() if word.isdigit()] for n in sorted(found)]
    return len(found) / float(rate), ids
