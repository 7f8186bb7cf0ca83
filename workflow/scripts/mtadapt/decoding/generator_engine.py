"""A language model's search through CTranslate2, which needs neither torch nor transformers."""

from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np

from mtadapt.config.schema.decoding import Decoding, Precision
from mtadapt.decoding.batch_size import BatchSize
from mtadapt.decoding.ctranslate2_engine import (
    least_free_bytes,
    load_converted,
    sampling_options,
)
from mtadapt.decoding.overflow import refuse_overflow
from mtadapt.device import CPU, Device
from mtadapt.encoding.framing import Pair
from mtadapt.encoding.subwords.chat import FIRST_ROW, ChatPieces
from mtadapt.encoding.symbols import EOS
from mtadapt.models.batching import by_length, grouped
from mtadapt.models.memory import require_memory_for_float32
from mtadapt.models.protocols import Floats
from mtadapt.models.search import Hypothesis, Request

BATCH_TOKENS = {"cpu": 4096, "cuda": 8192}
# Scoring holds the logits of every piece of every prompt.
_SCORED_SHARE = 1 / 8


class GeneratorEngine:
    """An `Engine` whose sources are whole prompts. Its tokens are the model's row numbers."""

    name = "ctranslate2"

    def __init__(
        self, folder: Path, chat: ChatPieces, device: Device = CPU, precision: Precision = "float32"
    ) -> None:
        self.precision, self._chat = precision, chat
        if precision == "float32" and not device.on_gpu:
            # A large model is stored in 16 bits.
            parameters = (folder / "model.bin").stat().st_size // 2
            require_memory_for_float32(parameters, "Set `decode: {precision: int8}`.")
        # A large model's step is long enough for all the threads to share it.
        threads = 1 if device.on_gpu else device.threads
        self._generator = load_converted(ctranslate2.Generator, folder, device, precision, threads)
        self._batch_size = BatchSize(
            BATCH_TOKENS[device.kind], least_free_bytes(device), precision, may_grow=False
        )

    def search(self, requests: Sequence[Request], decoding: Decoding) -> list[list[Hypothesis]]:
        found: dict[int, list[Hypothesis]] = {}
        # CTranslate2 takes one limit for a batch, but a greedy line can be stopped at its own.
        kinds = [
            (decoding.beam > 1 and r.limit, r.barred, r.stops_at_line_break, bool(r.prefix))
            for r in requests
        ]
        for rows in grouped(range(len(requests)), kinds.__getitem__):
            beams = self._search_alike([requests[row] for row in rows], decoding)
            found.update(zip(rows, beams, strict=True))
        if self.precision == "float16":
            refuse_overflow(found.values())
        return [found[row] for row in range(len(requests))]

    def piece_scores(self, pairs: Sequence[Pair]) -> list[Floats]:
        end = FIRST_ROW + self._chat.settings.ends[0]
        texts = [_tokens([*prompt, *answer, end]) for prompt, answer in pairs]

        def score(tokens: int) -> Any:
            return self._generator.score_batch(
                texts,
                max_batch_size=max(int(tokens * _SCORED_SHARE), 1),
                batch_type="tokens",
                max_input_length=0,
            )

        lengths = list(map(len, texts))
        results = self._batch_size.until_it_fits(score, lengths, None)
        return [
            np.array(result.log_probs[-len(pair.target) - 1 :], np.float32)
            for pair, result in zip(pairs, results, strict=True)
        ]

    def _search_alike(self, requests: list[Request], decoding: Decoding) -> list[list[Hypothesis]]:
        """Prompts of like length go together, as only the shortest's length is read at once."""
        first, ends = requests[0], self._chat.settings.ends
        lengths = [len(request.source) + len(request.prefix) for request in requests]
        stops = {*ends, *(self._chat.line_breaks if first.stops_at_line_break else ())}
        barred = [id_ - FIRST_ROW for id_ in first.barred if id_ >= FIRST_ROW]
        barred += [*self._chat.unwritten, *(ends if EOS in first.barred else ())]
        options = {
            "beam_size": decoding.beam,
            "num_hypotheses": decoding.beam,
            "length_penalty": decoding.length_penalty,
            "min_length": 0 if first.prefix else 1,
            "end_token": sorted(stops),
            "suppress_sequences": [[str(row)] for row in barred],
            **sampling_options(decoding, self._chat.settings.rows),
        }

        def search(tokens: int) -> dict[int, Any]:
            started: dict[int, Any] = {}
            for rows in by_length(lengths, tokens // decoding.beam):
                results = self._start([requests[row] for row in rows], options)
                started.update(zip(rows, results, strict=True))
            return {row: result.result() for row, result in started.items()}

        results = self._batch_size.until_it_fits(search, lengths, decoding)
        return [self._hypotheses(results[row], stops, decoding) for row in range(len(requests))]

    def _start(self, requests: list[Request], options: dict[str, Any]) -> Any:
        """What all the prompts begin with, such as the instruction, is read only once."""
        prompts = [_tokens([*request.source, *request.prefix]) for request in requests]
        left = [request.limit for request in requests]

        def is_at_limit(step: Any) -> bool:
            left[step.batch_id] -= 1
            return not left[step.batch_id]

        columns = zip(*(prompt[:-1] for prompt in prompts), strict=False)
        shared = len(list(takewhile(lambda column: len(set(column)) == 1, columns)))
        return self._generator.generate_batch(
            [prompt[shared:] for prompt in prompts],
            static_prompt=prompts[0][:shared],
            cache_static_prompt=False,
            include_prompt_in_result=False,
            max_length=max(left),
            callback=is_at_limit if options["beam_size"] == 1 else None,
            asynchronous=True,
            return_scores=True,
            return_end_token=True,
            **options,
        )

    def _hypotheses(self, result: Any, stops: set[int], decoding: Decoding) -> list[Hypothesis]:
        found = []
        for rows, score in zip(result.sequences_ids, result.scores, strict=True):
            ids = [FIRST_ROW + row for row in rows if row not in self._chat.settings.ends]
            total = score * len(rows) ** decoding.length_penalty
            found.append(Hypothesis(ids, total, is_finished=rows[-1] in stops))
        return found


def _tokens(ids: Sequence[int]) -> list[str]:
    return [str(id_ - FIRST_ROW) for id_ in ids]
