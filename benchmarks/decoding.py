"""Our decoding against fairseq-generate at its best batch size. Loading is timed for neither."""

import re
import statistics
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.inputs import binarise, build, built, public_plan, whole_pairs
from benchmarks.measuring import Row, Setup, row
from benchmarks.processes import Fairseq, OwnProcess, stock_fairseq
from mtadapt.config.schema.decoding import Decoding
from mtadapt.config.systems.system import Translating
from mtadapt.encoding.tags import Tagging
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.metrics.scores import bleu
from mtadapt.models.bundle import CHECKPOINT
from mtadapt.plan.plan import Plan
from mtadapt.translator.opening import open_translator

BATCH_TOKENS = {"cpu": [2048, 4096, 8192, 16384], "gpu": [4096, 16384, 65536]}
LINES_TO_WARM_UP = 8
MOST_BLEU_LOST = 0.2


def rows(setup: Setup) -> Iterator[Row]:
    yield from compare_all({"decoding": "E1"}, 4, setup)
    if not setup.on_gpu:
        yield from compare_all({"backtranslation": "F1"}, 4, setup, int8=True)


def compare_all(
    systems: dict[str, str], target: float, setup: Setup, int8: bool = False
) -> Iterator[Row]:
    plan = public_plan(setup.mirror)
    decoders = {stage: plan.systems.translating(name, stage) for stage, name in systems.items()}
    build(plan, (model for system in decoders.values() for model in plan.models.members(system)))
    with stock_fairseq() as fairseq:
        for stage, system in decoders.items():
            decoding = system.decode.decoding().model_copy(update={"int8": int8})
            ratios, megabytes, agrees, details = _compare(plan, system, decoding, fairseq, setup)
            yield row(f"{stage}_{setup.device}", ratios, target, megabytes, agrees, details)


def _compare(
    plan: Plan, system: Translating, decoding: Decoding, fairseq: Fairseq, setup: Setup
) -> tuple[list[float], float, bool, str]:
    """On the system's dev sets, so that no setting is chosen on a test set."""
    bundles = [built(plan, member) for member in plan.models.members(system)]
    pairs = [pair for dev in system.members[0].dev for pair in whole_pairs(plan, dev, system.langs)]
    lines, references = zip(*pairs, strict=True)
    vocabulary, lang = Vocabulary(bundles[0]), system.langs[1]
    sides = zip(system.langs, (lines, references), strict=True)
    ids = [vocabulary[each].encode(texts, each) for each, texts in sides]
    command = [
        *binarise(fairseq, {"test": ids}, vocabulary.symbols(system.langs), setup.scratch),
        *_options(bundles, decoding, setup.on_gpu),
    ]
    generate = partial(_generate, fairseq, command)
    if setup.on_gpu:
        # Or its first batch size would pay for starting CUDA.
        generate(BATCH_TOKENS["gpu"][-1])
    size = min(BATCH_TOKENS[setup.device], key=lambda size: generate(size)[0])
    times, ratios = [], []
    with OwnProcess() as process:
        for _ in range(setup.rounds):
            seconds, ours = process.call(_translate, bundles, decoding, lines, setup.on_gpu)
            peer_seconds, found = generate(size)
            times.append(seconds)
            ratios.append(peer_seconds / seconds)
        megabytes = process.peak_megabytes()
    theirs = [vocabulary[lang].decode(each, lang) for each in found]
    scores = [bleu(outputs, references, lang) for outputs in (ours, theirs)]
    details = (
        f"{len(lines):,} sentences at {len(lines) / statistics.median(times):,.0f} a second; "
        f"BLEU {scores[0]:.2f} against {scores[1]:.2f} at --max-tokens {size}"
    )
    return ratios, megabytes, scores[0] >= scores[1] - MOST_BLEU_LOST, details


def _translate(
    bundles: list[Path], decoding: Decoding, lines: list[str], on_gpu: bool
) -> tuple[float, list[str]]:
    translator = open_translator(bundles, decoding, gpus=int(on_gpu), fast_path=True)
    translator.translate(lines[:LINES_TO_WARM_UP], Tagging())
    start = time.perf_counter()
    outputs = translator.translate(lines, Tagging())
    return time.perf_counter() - start, outputs


def _options(bundles: list[Path], decoding: Decoding, on_gpu: bool) -> list[str]:
    return [
        f"--path={':'.join(str(bundle / CHECKPOINT) for bundle in bundles)}",
        f"--beam={decoding.beam}",
        f"--lenpen={decoding.length_penalty}",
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
