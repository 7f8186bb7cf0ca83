"""Beam search through CTranslate2, which needs neither torch nor fairseq."""

import ctypes
import json
import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np

from mtadapt.config.schema.decoding import Decoding, Precision
from mtadapt.decoding.batch_size import ADVICE_ON_MEMORY, BatchSize, is_out_of_memory
from mtadapt.decoding.overflow import refuse_overflow
from mtadapt.device import CPU, Device, free_gpu_bytes
from mtadapt.encoding.framing import Pair
from mtadapt.encoding.symbols import EOS, Symbols, separator_ids
from mtadapt.errors import UserError
from mtadapt.models.batching import grouped
from mtadapt.models.control_tokens import CONTROL_TOKENS, ControlTokens
from mtadapt.models.protocols import Floats, Sentences
from mtadapt.models.search import Hypothesis, Request

_CUBLAS = "libcublas.so.12"
BATCH_TOKENS = {"cpu": 2048, "cuda": 8192}
# Weights this small stay in the cache, so the keys and values of a smaller batch can too.
SMALL_MODEL_BYTES, SMALL_MODEL_BATCH_TOKENS = 16 << 20, 768
_BATCHES_A_GROUP = 4
COMPUTE_TYPES: dict[Precision, str] = {
    "float32": "float32",
    "float16": "float16",
    "bfloat16": "bfloat16",
    "int8": "int8_float32",
}
"""One is always named, as CTranslate2's default gives way to another if the device lacks it."""


def runs_on_gpu() -> bool:
    """The wheel needs CUDA 12's cuBLAS, which a CUDA 13 torch does not bring."""
    # pip puts it where the loader does not look. Once loaded, it is found by name.
    from_pip = Path(ctranslate2.__file__).parent.parent / "nvidia" / "cublas" / "lib" / _CUBLAS
    try:
        ctypes.CDLL(str(from_pip) if from_pip.exists() else _CUBLAS)
    except OSError:
        return False
    return True


def precisions_on(device: Device) -> list[Precision]:
    """List those that CTranslate2 can compute on the CPU, or on all of the device's cards."""
    supported = [
        ctranslate2.get_supported_compute_types(device.kind, index) for index in _indexes(device)
    ]
    return [name for name, kind in COMPUTE_TYPES.items() if all(kind in s for s in supported)]


def control_tokens_of(folder: Path) -> ControlTokens:
    """A converted model that names none ends its sources itself."""
    stated = json.loads((folder / "config.json").read_bytes()).get(CONTROL_TOKENS)
    return ControlTokens(**stated) if stated else ControlTokens(after_source=())


def open_model(kind: Any, folder: Path, **options: Any) -> Any:
    """Construct it in another thread, as that sets the caller's OpenMP threads, and so torch's."""
    with ThreadPoolExecutor(1) as apart:
        return apart.submit(kind, str(folder), **options).result()


def load_converted(
    kind: Any, folder: Path, device: Device, precision: Precision, threads_a_batch: int = 1
) -> Any:
    """`kind` is CTranslate2's Translator or its Generator."""
    _require_precision(precision, device)
    batches_at_once = 1 if device.on_gpu else device.threads // threads_a_batch
    try:
        return open_model(
            kind,
            folder,
            device=device.kind,
            device_index=_indexes(device),
            compute_type=COMPUTE_TYPES[precision],
            inter_threads=batches_at_once + device.callers - 1,
            intra_threads=threads_a_batch,
        )
    except (RuntimeError, ValueError, MemoryError) as error:
        advice = (
            ADVICE_ON_MEMORY
            if device.on_gpu and is_out_of_memory(error)
            else "If it is damaged, delete its folder's bundle.json and run again, or export again."
        )
        raise UserError(
            f"CTranslate2 cannot load {folder / 'model.bin'}: {error}. {advice}"
        ) from error


def least_free_bytes(device: Device) -> int | None:
    """On any of its cards. A CPU has none."""
    return min(map(free_gpu_bytes, _indexes(device))) if device.on_gpu else None


def sampling_options(decoding: Decoding, symbols: int) -> dict[str, Any]:
    if not decoding.sampling:
        return {}
    # Each of the model's threads takes the seed once, at its first draw.
    ctranslate2.set_random_seed(decoding.sampling.seed)
    return {
        "sampling_topk": min(decoding.sampling.top_k or 0, symbols),
        "sampling_temperature": decoding.sampling.temperature,
    }


class CTranslate2Engine:
    """An `Engine` over a converted model. For int8, `folder` is the model's int8 copy."""

    name = "ctranslate2"

    def __init__(
        self, folder: Path, symbols: Symbols, device: Device = CPU, precision: Precision = "float32"
    ) -> None:
        self.precision = precision
        self._symbols = symbols
        self._ids = {symbol: id_ for id_, symbol in enumerate(symbols.target)}
        self._separators = set(separator_ids(symbols.target))
        self._controls = control_tokens_of(folder)
        self._forced = self._controls.before_target[1:]
        self._workers = device.gpus or device.threads
        self._translator = load_converted(ctranslate2.Translator, folder, device, precision)
        # An int8 copy has a byte for each weight.
        float32_bytes = (folder / "model.bin").stat().st_size * (4 if precision == "int8" else 1)
        is_small = not device.on_gpu and float32_bytes < SMALL_MODEL_BYTES
        self._batch_size = BatchSize(
            SMALL_MODEL_BATCH_TOKENS if is_small else BATCH_TOKENS[device.kind],
            least_free_bytes(device),
            precision,
            may_grow=device.is_fast,
        )
        # A large model reads all its weights at each step, however few lines share that step.
        self._fills_batches = not is_small

    def search(self, requests: Sequence[Request], decoding: Decoding) -> list[list[Hypothesis]]:
        found: dict[int, list[Hypothesis]] = {}
        kinds = [(request.barred, bool(request.prefix)) for request in requests]
        for alike in grouped(range(len(requests)), kinds.__getitem__):
            groups = grouped(alike, lambda row: requests[row].limit)
            if self._fills_batches and not decoding.sampling:
                groups = _joined(groups, requests, self._batch_size.tokens(decoding))
            for rows in groups:
                found |= self._without_separators({row: requests[row] for row in rows}, decoding)
        return [found[row] for row in range(len(requests))]

    def piece_scores(self, pairs: Sequence[Pair]) -> list[Floats]:
        targets = _spelt([pair.target for pair in pairs], self._symbols.target)
        sources = self._framed([pair.source for pair in pairs])

        def score(tokens: int) -> Any:
            return self._translator.score_batch(
                sources,
                [[*self._forced, *target] for target in targets],
                max_batch_size=tokens,
                batch_type="tokens",
                max_input_length=0,
            )

        lengths = list(map(len, sources))
        results = self._batch_size.until_it_fits(score, lengths, None)
        return [np.array(result.log_probs[len(self._forced) :], np.float32) for result in results]

    def _without_separators(
        self, requests: dict[int, Request], decoding: Decoding
    ) -> dict[int, list[Hypothesis]]:
        """Barring a symbol changes the others' scores, so it is done only where one is written."""
        found, is_clean = self._within_limits(requests, decoding), self._separators.isdisjoint
        again = {
            row: request._replace(barred=(*request.barred, *self._separators))
            for row, request in requests.items()
            if not is_clean(found[row][0].ids)
        }
        if again:
            found |= self._within_limits(again, decoding)
        return {row: [h for h in beam if is_clean(h.ids)] for row, beam in found.items()}

    def _within_limits(
        self, requests: dict[int, Request], decoding: Decoding
    ) -> dict[int, list[Hypothesis]]:
        """CTranslate2 takes one limit, which counts the prefix, so a batch gets its highest.

        A line whose search ran past its own limit is searched again, as it would be alone.
        """
        lengths = {row: len(request.prefix) + request.limit for row, request in requests.items()}
        longest = max(lengths.values())
        results = self._translate_batch(list(requests.values()), decoding, longest)
        found, overran = {}, []
        for (row, request), result in zip(requests.items(), results, strict=True):
            found[row] = self._hypotheses(request, result, decoding.length_penalty)
            if self.precision == "float16":
                refuse_overflow([found[row]])
            pieces = max(len(hypothesis.ids) for hypothesis in found[row])
            if lengths[row] < longest and pieces + 1 >= request.limit:
                overran.append(row)
        for rows in grouped(overran, lengths.__getitem__):
            found |= self._within_limits({row: requests[row] for row in rows}, decoding)
        return found

    def _translate_batch(self, requests: list[Request], decoding: Decoding, length: int) -> Any:
        options = sampling_options(decoding, len(self._ids))
        if self._forced or requests[0].prefix:
            prefixes = _spelt([request.prefix for request in requests], self._symbols.target)
            options["target_prefix"] = [[*self._forced, *prefix] for prefix in prefixes]
        framed = self._framed([request.source for request in requests])
        lengths = list(map(len, framed))
        # Each thread or GPU takes a batch of its own.
        even_share = math.ceil(len(framed) / self._workers) * max(lengths)

        def translate(tokens: int) -> Any:
            return self._translator.translate_batch(
                framed,
                max_batch_size=min(tokens, even_share),
                batch_type="tokens",
                beam_size=decoding.beam,
                num_hypotheses=decoding.beam,
                length_penalty=decoding.length_penalty,
                max_decoding_length=len(self._forced) + length,
                max_input_length=0,
                suppress_sequences=[[self._symbols.target[id_]] for id_ in requests[0].barred],
                return_scores=True,
                return_end_token=True,
                **options,
            )

        return self._batch_size.until_it_fits(translate, lengths, decoding)

    def _hypotheses(self, request: Request, result: Any, penalty: float) -> list[Hypothesis]:
        found, start = [], len(request.prefix)
        for symbols, score in zip(result.hypotheses, result.scores, strict=True):
            ids = [self._ids[symbol] for symbol in symbols[len(self._forced) :]]
            # A beam wider than the choices at hand is filled with junk.
            if ids[:start] != list(request.prefix):
                continue
            is_finished = ids[-1] == EOS
            # Its score leaves the prefix out, but is divided by a length that has it.
            total = score * len(symbols) ** penalty
            found.append(Hypothesis(ids[start : -1 if is_finished else None], total, is_finished))
        if request.prefix:
            found.sort(key=lambda h: -h.log_probability / (len(h.ids) + 1) ** penalty)
        return found

    def _framed(self, sources: Sentences) -> list[list[str]]:
        before, after = self._controls.before_source, self._controls.after_source
        return [[*before, *source, *after] for source in _spelt(sources, self._symbols.source)]


def _indexes(device: Device) -> list[int]:
    return list(range(max(device.gpus, 1)))


def _require_precision(precision: Precision, device: Device) -> None:
    possible = precisions_on(device)
    if precision not in possible:
        raise UserError(
            f"decode.precision: CTranslate2 cannot compute in {precision} on "
            f"{'this GPU' if device.on_gpu else 'a CPU'}, but only in {', '.join(possible)}. "
            "Set one of these, or see docs/speed.md for the cards that can."
        )


def _joined(
    groups: list[list[int]], requests: Sequence[Request], batch_tokens: int
) -> list[list[int]]:
    """A group that would not fill a few batches joins that of the next longer lines."""
    joined: list[list[int]] = [[]]
    for rows in sorted(groups, key=lambda group: requests[group[0]].limit):
        if sum(len(requests[row].source) for row in joined[-1]) >= _BATCHES_A_GROUP * batch_tokens:
            joined.append([])
        joined[-1] += rows
    return joined


def _spelt(sentences: Sentences, symbols: Sequence[str]) -> list[list[str]]:
    return [[symbols[id_] for id_ in ids] for ids in sentences]
