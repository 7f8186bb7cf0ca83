"""Several translators take turns on the same lines. Loading is timed for none."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2

from benchmarks.measuring import Row, Setup, row
from benchmarks.processes import OwnProcess
from mtadapt.config.schema.decoding import Decoding, Precision
from mtadapt.decoding.ctranslate2_engine import COMPUTE_TYPES, control_tokens_of, precisions_on
from mtadapt.device import Device, tune_process
from mtadapt.encoding.tags import Tagging
from mtadapt.metrics.scores import bleu
from mtadapt.models.bundle import Bundle
from mtadapt.translator.opening import open_translator

Translate = Callable[[Sequence[str], int], list[str]]
"""Takes raw lines and a batch size."""
BARE_BATCH_TOKENS = {"cpu": (512, 1024, 2048, 4096), "gpu": (4096, 16384, 65536)}
LINES_TO_WARM_UP, MOST_BLEU_LOST = 2, 0.3


class Side(NamedTuple):
    open: Callable[..., Translate]
    arguments: tuple[Any, ...]
    batch_sizes: Sequence[int] = (0,)
    """Each is tried in the first turn, and the fastest is kept."""


class Outcome(NamedTuple):
    seconds: list[float]
    lines: int
    bleu: float
    batch_size: int
    megabytes: float


def best_precision(bundle: Path, setup: Setup) -> Precision:
    """Choose the 16 bits that the device and the model allow, or else float32."""
    possible = precisions_on(Device(gpus=int(setup.on_gpu)))
    if "float16" in possible and not Bundle.open(bundle).overflows_float16:
        return "float16"
    return "bfloat16" if "bfloat16" in possible else "float32"


def ours(bundles: Sequence[Path], precision: Precision, setup: Setup) -> Side:
    return Side(_ours, (tuple(bundles), precision, setup.on_gpu))


def bare_ctranslate2(bundle: Path, precision: Precision, setup: Setup) -> Side:
    """The same converted model and subwords, in one call that sorts and batches by itself."""
    return Side(_bare, (bundle, precision, setup.on_gpu), BARE_BATCH_TOKENS[setup.device])


def take_turns(
    sides: Mapping[str, Side], turns: Sequence[Sequence[Sequence[str]]], lang: str = "fr"
) -> dict[str, Outcome]:
    """Each turn has pairs of a source and its reference."""
    sizes = {name: side.batch_sizes for name, side in sides.items()}
    seconds: dict[str, list[float]] = {name: [] for name in sides}
    outputs: dict[str, list[str]] = {name: [] for name in sides}
    with ExitStack() as stack:
        processes = {name: stack.enter_context(OwnProcess()) for name in sides}
        for pairs in turns:
            for name, side in sides.items():
                lines = [pair[0] for pair in pairs]
                tries = ((*processes[name].call(_timed, side, lines, n), n) for n in sizes[name])
                taken, found, size = min(tries)
                sizes[name] = [size]
                seconds[name].append(taken)
                outputs[name] += found
        references = [pair[1] for pairs in turns for pair in pairs]
        return {
            name: Outcome(
                seconds[name],
                len(references),
                bleu(outputs[name], references, lang),
                sizes[name][0],
                processes[name].peak_megabytes(),
            )
            for name in sides
        }


def compared(stage: str, found: Outcome, peer: Outcome, target: float) -> Row:
    details = (
        f"{found.lines:,} sentences at {found.lines / sum(found.seconds):,.1f} a second; "
        f"BLEU {found.bleu:.2f} against {peer.bleu:.2f}"
    )
    if peer.batch_size:
        details += f" in batches of {peer.batch_size}"
    ratios = [theirs / mine for mine, theirs in zip(found.seconds, peer.seconds, strict=True)]
    agrees = found.bleu >= peer.bleu - MOST_BLEU_LOST
    return row(stage, ratios, target, found.megabytes, agrees, details, peer.megabytes)


@cache
def _opened(side: Side) -> Translate:
    return side.open(*side.arguments)


def _timed(side: Side, lines: Sequence[str], size: int) -> tuple[float, list[str]]:
    translate = _opened(side)
    translate(lines[:LINES_TO_WARM_UP], size)
    start = time.perf_counter()
    outputs = translate(lines, size)
    return time.perf_counter() - start, outputs


def _ours(bundles: Sequence[Path], precision: Precision, on_gpu: bool) -> Translate:
    device = tune_process(Device(gpus=int(on_gpu), fast_path=True))
    translator = open_translator(bundles, Decoding(precision=precision), device)
    return lambda lines, _: translator.translate(lines, Tagging())


def _bare(folder: Path, precision: Precision, on_gpu: bool) -> Translate:
    bundle, device = Bundle.open(folder), "cuda" if on_gpu else "cpu"
    converted = bundle.converted_int8 if precision == "int8" else bundle.converted
    model = ctranslate2.Translator(
        str(converted), device=device, compute_type=COMPUTE_TYPES[precision], intra_threads=1
    )
    framing, symbols = bundle.framing(), bundle.vocabulary.symbols(bundle.langs)
    controls = control_tokens_of(converted)
    ids = {symbol: id_ for id_, symbol in enumerate(symbols.target)}

    def translate(lines: Sequence[str], size: int) -> list[str]:
        spelt = ([symbols.source[n] for n in source] for source in framing.encode(lines))
        sources = [[*controls.before_source, *pieces, *controls.after_source] for pieces in spelt]
        results = model.translate_batch(
            sources,
            max_batch_size=size,
            batch_type="tokens",
            beam_size=Decoding().beam,
            max_decoding_length=min(2 * max(map(len, sources)) + 26, 256),
        )
        return [framing.decode(map(ids.__getitem__, result.hypotheses[0])) for result in results]

    return translate
