"""Beam search through CTranslate2, which needs neither torch nor fairseq."""

import ctypes
import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np

from mtadapt.config.schema.decoding import Decoding
from mtadapt.decoding.continuations import Hypothesis, best_continuation
from mtadapt.encoding.framing import Pair
from mtadapt.encoding.symbols import EOS, Symbols, separator_ids
from mtadapt.errors import UserError
from mtadapt.models.control_tokens import CONTROL_TOKENS, ControlTokens
from mtadapt.models.protocols import Floats, Sentences
from mtadapt.models.speed import keep_freed_memory

_CUBLAS = "libcublas.so.12"
BATCH_TOKENS = {"cpu": 2048, "cuda": 8192}
# Weights this small stay in the cache, so the keys and values of a smaller batch can too.
SMALL_MODEL_BYTES, SMALL_MODEL_BATCH_TOKENS = 16 << 20, 768
_BATCHES_A_GROUP = 4
_Search = Callable[[Sequence[int], Sequence[int]], list[list[int]]]
"""From row numbers and barred symbols to those rows' outputs."""


def visible_gpus() -> int:
    return int(ctranslate2.get_cuda_device_count())


def runs_on_gpu() -> bool:
    """The wheel needs CUDA 12's cuBLAS, which a CUDA 13 torch does not bring."""
    # pip puts it where the loader does not look. Once loaded, it is found by name.
    from_pip = Path(ctranslate2.__file__).parent.parent / "nvidia" / "cublas" / "lib" / _CUBLAS
    try:
        ctypes.CDLL(str(from_pip) if from_pip.exists() else _CUBLAS)
    except OSError:
        return False
    return True


def control_tokens_of(folder: Path) -> ControlTokens:
    """A converted model that names none ends its sources itself."""
    stated = json.loads((folder / "config.json").read_bytes()).get(CONTROL_TOKENS)
    return ControlTokens(**stated) if stated else ControlTokens(after_source=())


class CTranslate2Engine:
    name = "ctranslate2"

    def __init__(
        self, folder: Path, symbols: Symbols, gpus: int, threads: int, int8_copy: Path | None = None
    ) -> None:
        self._symbols = symbols
        self._ids = {symbol: id_ for id_, symbol in enumerate(symbols.target)}
        self._separators = separator_ids(symbols.target)
        self._controls = control_tokens_of(folder)
        self._device = "cuda" if gpus else "cpu"
        self._workers = gpus or threads
        self.is_int8 = int8_copy is not None
        is_small = not gpus and (folder / "model.bin").stat().st_size < SMALL_MODEL_BYTES
        self._batch_tokens = SMALL_MODEL_BATCH_TOKENS if is_small else BATCH_TOKENS[self._device]
        # A large model reads all its weights at each step, however few lines share that step.
        self._fills_batches = not is_small
        keep_freed_memory()
        try:
            self._translator = ctranslate2.Translator(
                str(int8_copy or folder),
                device=self._device,
                device_index=list(range(max(gpus, 1))),
                inter_threads=1 if gpus else threads,
                intra_threads=1,
            )
        except (RuntimeError, ValueError) as error:
            raise UserError(
                f"CTranslate2 cannot load {(int8_copy or folder) / 'model.bin'}: {error}. "
                "If it is damaged, delete its folder's bundle.json and run again, or export again."
            ) from error

    def translate(
        self, sources: Sentences, decoding: Decoding, limits: Sequence[int]
    ) -> list[list[int]]:
        search = partial(self._within_limits, sources, decoding, limits)
        groups = _by_limit(range(len(sources)), limits)
        if self._fills_batches and not decoding.sampling:
            groups = _joined(groups, sources, self._batch_tokens)
        found: dict[int, list[int]] = {}
        for rows in groups:
            found |= self._without_separators(search, rows)
        return [found[row] for row in range(len(sources))]

    def continue_prefixes(
        self, sources: Sentences, prefixes: Sentences, decoding: Decoding, limit: int
    ) -> list[list[int]]:
        def search(rows: Sequence[int], barred: Sequence[int]) -> list[list[int]]:
            forced = [prefixes[row] for row in rows]
            results = self._search(
                [sources[row] for row in rows],
                forced,
                decoding,
                limit + max(map(len, forced)),
                barred,
                num_hypotheses=decoding.beam,
                return_scores=True,
                return_end_token=True,
            )
            return [
                best_continuation(
                    self._hypotheses(result, decoding), prefix, decoding.length_penalty, limit
                )
                for result, prefix in zip(results, forced, strict=True)
            ]

        return list(self._without_separators(search, range(len(sources))).values())

    def piece_scores(self, pairs: Sequence[Pair]) -> list[Floats]:
        forced = self._controls.before_target[1:]
        targets = _spelt([pair.target for pair in pairs], self._symbols.target)
        results = self._translator.score_batch(
            self._framed([pair.source for pair in pairs]),
            [[*forced, *target] for target in targets],
            max_batch_size=self._batch_tokens,
            batch_type="tokens",
            max_input_length=0,
        )
        return [np.array(result.log_probs[len(forced) :], np.float32) for result in results]

    def _within_limits(
        self,
        sources: Sentences,
        decoding: Decoding,
        limits: Sequence[int],
        rows: Sequence[int],
        barred: Sequence[int],
    ) -> list[list[int]]:
        """CTranslate2 takes one limit at a time, so a batch gets the highest of its lines'.

        A line whose search ran past its own limit is searched again, as it would be alone.
        """
        own, limit = [sources[row] for row in rows], max(limits[row] for row in rows)
        results = self._search(
            own, [[]] * len(rows), decoding, limit, barred, num_hypotheses=decoding.beam
        )
        found, overran = {}, []
        for row, result in zip(rows, results, strict=True):
            found[row], *others = map(self._as_ids, result.hypotheses)
            if limit > limits[row] <= max(map(len, [found[row], *others])) + 1:
                overran.append(row)
        for again in _by_limit(overran, limits):
            outputs = self._within_limits(sources, decoding, limits, again, barred)
            found.update(zip(again, outputs, strict=True))
        return list(found.values())

    def _framed(self, sources: Sentences) -> list[list[str]]:
        before, after = self._controls.before_source, self._controls.after_source
        return [[*before, *source, *after] for source in _spelt(sources, self._symbols.source)]

    def _without_separators(self, search: _Search, rows: Sequence[int]) -> dict[int, list[int]]:
        """Barring a symbol changes the others' scores, so it is done only where one is written."""
        found = dict(zip(rows, search(rows, ()), strict=True))
        if again := [row for row in rows if set(self._separators).intersection(found[row])]:
            found.update(zip(again, search(again, self._separators), strict=True))
        return found

    def _hypotheses(self, result: Any, decoding: Decoding) -> Iterator[Hypothesis]:
        for symbols, score in zip(result.hypotheses, result.scores, strict=True):
            # Its score leaves the prefix out, but is divided by a length that has it.
            log_probability = score * len(symbols) ** decoding.length_penalty
            yield Hypothesis([i for i in self._as_ids(symbols) if i != EOS], log_probability)

    def _search(
        self,
        sources: Sentences,
        prefixes: Sentences,
        decoding: Decoding,
        limit: int,
        barred: Sequence[int],
        **options: Any,
    ) -> Any:
        forced = self._controls.before_target[1:]
        if forced or any(prefixes):
            spelt = _spelt(prefixes, self._symbols.target)
            options["target_prefix"] = [[*forced, *prefix] for prefix in spelt]
        # A prefix is forced through barred symbols all the same.
        if barred := [*barred, *(decoding.barred or ())]:
            options["suppress_sequences"] = _spelt(list(zip(barred)), self._symbols.target)
        if sampling := decoding.sampling:
            # Each of the translator's threads takes the seed once, at its first draw.
            ctranslate2.set_random_seed(sampling.seed)
            options["sampling_topk"] = min(sampling.top_k or 0, len(self._ids))
            options["sampling_temperature"] = sampling.temperature
        framed = self._framed(sources)
        # Each thread or GPU takes a batch of its own.
        even_share = -(-len(framed) // self._workers) * max(map(len, framed), default=1)
        return self._translator.translate_batch(
            framed,
            max_batch_size=min(self._batch_tokens, even_share),
            batch_type="tokens",
            beam_size=decoding.beam,
            length_penalty=decoding.length_penalty,
            max_decoding_length=limit + len(forced),
            max_input_length=0,
            disable_unk=decoding.barred is None,
            **options,
        )

    def _as_ids(self, symbols: Sequence[str]) -> list[int]:
        return [self._ids[symbol] for symbol in symbols[len(self._controls.before_target) - 1 :]]


def _by_limit(rows: Sequence[int], limits: Sequence[int]) -> list[list[int]]:
    groups: dict[int, list[int]] = {}
    for row in rows:
        groups.setdefault(limits[row], []).append(row)
    return list(groups.values())


def _joined(groups: list[list[int]], sources: Sentences, batch_tokens: int) -> list[list[int]]:
    """A group that would not fill a few batches joins that of the next longer lines."""
    joined: list[list[int]] = [[]]
    for rows in sorted(groups, key=lambda own: len(sources[own[0]])):
        if sum(len(sources[row]) for row in joined[-1]) >= _BATCHES_A_GROUP * batch_tokens:
            joined.append([])
        joined[-1] += rows
    return list(filter(None, joined))


def _spelt(sentences: Sentences, symbols: Sequence[str]) -> list[list[str]]:
    return [[symbols[id_] for id_ in ids] for ids in sentences]
