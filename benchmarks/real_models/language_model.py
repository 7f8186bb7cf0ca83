"""A decoder-only model: translating against `generate`, and LoRA against TRL's SFTTrainer."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean, median
from typing import Any, cast

from benchmarks.inputs import build
from benchmarks.measuring import PEER_PYTHON, PEERS, Row, Setup, row, run
from benchmarks.processes import OwnProcess
from benchmarks.real_models import fine_tuning, inputs
from benchmarks.timed_training import timed_training
from benchmarks.translation_turns import Side, Translate, compared, take_turns
from mtadapt.config.schema.decoding import Decoding
from mtadapt.corpora.corpus import Segment
from mtadapt.device import Device, tune_process
from mtadapt.encoding.tags import Tagging
from mtadapt.steps.models.training import _batches
from mtadapt.translator.opening import open_translator

_NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
MODELS = {
    "cpu": inputs.Model("smollm2_135m", _NAME, pairs=48, lines=48),
    "gpu": inputs.Model("smollm2_135m", _NAME, pairs=2400, lines=600),
}
DEV_PAIRS = 8


def rows(setup: Setup) -> Iterator[Row]:
    yield from translating_rows(setup)
    yield from lora_rows(setup)


def translating_rows(setup: Setup) -> Iterator[Row]:
    """Greedily and in float32. Each prompt has an example of its own, as a match would be."""
    model, turns = MODELS[setup.device], []
    for turn in range(setup.rounds):
        examples = inputs.training_pairs(model, setup, model.lines, turn)
        pairs = zip(examples, inputs.dev_pairs(model, setup, model.lines, turn), strict=True)
        turns.append([("\t".join([*example, en]), fr) for example, (en, fr) in pairs])
    files, sizes = inputs.published_files(model, setup), (32, 128) if setup.on_gpu else (8, 16)
    sides = {
        "ours": Side(_ours, (inputs.bundle_of(model, setup), setup.on_gpu)),
        "generate": Side(_generating, (str(files), setup.on_gpu), sizes),
    }
    found = take_turns(sides, turns)
    yield compared(f"translating_{model.name}_{setup.device}", found["ours"], found["generate"], 2)


def lora_rows(setup: Setup) -> Iterator[Row]:
    """One epoch of the same pairs in as many updates, in bfloat16 where the device has it."""
    model, ours, theirs = MODELS[setup.device], [], []
    pairs = inputs.training_pairs(model, setup, model.pairs)
    dev = inputs.dev_pairs(model, setup, DEV_PAIRS)
    paths = (
        inputs.written(pairs, setup.scratch / "train"),
        inputs.written(dev, setup.scratch / "dev"),
    )
    peer = PEER_PYTHON, PEERS / "plain_language_model.py", inputs.published_files(model, setup)
    with OwnProcess() as process:
        for seed in range(1, setup.rounds + 1):
            mixed = {"resources": {"mixed_precision": True}}
            plan = inputs.plan_of(model, setup, fine_tuning.recipe("lora", *paths, seed), mixed)
            build(plan, (job := plan.models.model(plan.trained["child"])).upstream())
            plan.store.write_spec(job)
            updates = _batches(cast(Any, job.spec)).updates
            settings = fine_tuning.peer_settings("lora", len(pairs), updates, setup)
            ours.append(process.call(timed_training, job.folder, setup.on_gpu, 0))
            stated = settings._asdict() | {"seed": seed, "train": pairs, "dev": dev}
            (setup.scratch / "job.json").write_text(json.dumps(stated))
            done = run(*peer, setup.scratch / "job.json")
            theirs.append(json.loads(done.output.splitlines()[-1]))
        megabytes = process.peak_megabytes()
    losses = mean(timed.dev_loss for timed in ours), mean(loss for _, loss in theirs)
    speed = ours[0].target_pieces / median(timed.seconds for timed in ours)
    yield row(
        f"lora_{model.name}_{setup.device}",
        [seconds / timed.seconds for timed, (seconds, _) in zip(ours, theirs, strict=True)],
        1,
        megabytes,
        abs(losses[0] / losses[1] - 1) <= fine_tuning.MOST_LOSS_APART,
        f"{speed:,.0f} target tokens a second; dev loss {losses[0]:.3f} against {losses[1]:.3f}",
        done.megabytes,
    )


def _ours(bundle: Path, on_gpu: bool) -> Translate:
    translator = open_translator([bundle], Decoding(beam=1), tune_process(Device(gpus=int(on_gpu))))
    framing = translator.framing

    def translate(lines: Sequence[str], _: int) -> list[str]:
        # Or the lines that warmed it up would cost nothing.
        cast(Any, translator.engine)._answered.clear()
        texts = [line.split("\t") for line in lines]
        examples = framing.pairs([Segment((en, fr), 0) for en, fr, _ in texts], Tagging())
        sources = [Segment((source,), 0) for *_, source in texts]
        primes = [framing.prime([example]) for example in examples]
        answers = translator.translate_segments(sources, Tagging(), primes=primes)
        return [answer.text for _, answer in answers]

    return translate


def _generating(files: str, on_gpu: bool) -> Translate:
    from benchmarks.peers import plain_language_model  # noqa: PLC0415

    return plain_language_model.translator(files, on_gpu)
