"""The engine for the ensembles, models and GPUs that CTranslate2 cannot run."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import cast

import torch
from torch import Tensor

from mtadapt.config.schema.decoding import Decoding, Precision
from mtadapt.decoding.batch_size import ADVICE_ON_MEMORY, BatchSize, is_out_of_memory
from mtadapt.decoding.beam_search import BeamSearch
from mtadapt.decoding.overflow import refuse_overflow
from mtadapt.device import CPU, Device
from mtadapt.encoding.framing import Pair
from mtadapt.encoding.symbols import EOS
from mtadapt.errors import UserError
from mtadapt.models.batching import by_length, grouped, padded
from mtadapt.models.protocols import Floats
from mtadapt.models.search import Decoder, Hypothesis, Request, Stepper, WritesText
from mtadapt.models.torch_device import available_bytes, computing_in, has_bfloat16

_DTYPES = {"float32": torch.float32, "float16": torch.float16, "bfloat16": torch.bfloat16}


class TorchEngine:
    """An `Engine` over the decoders of any family. Several decode as an ensemble.

    Only the products are in `precision`. The weights stay as they are, and scores are in float32.
    """

    def __init__(
        self, decoders: Sequence[Decoder], device: Device = CPU, precision: Precision = "float32"
    ) -> None:
        self.decoder = decoders[0] if len(decoders) == 1 else Ensemble(decoders)
        self.name, self.precision, self._dtype = self.decoder.name, precision, _DTYPES[precision]
        place = self.decoder.device
        if precision == "bfloat16" and place.type == "cuda" and not has_bfloat16(place.index):
            raise UserError(
                f"decode.precision: the {torch.cuda.get_device_name(place)} cannot compute in "
                "bfloat16, which needs an A100, an RTX 30 or a later card. Set float32 or float16."
            )
        self._batch_size = BatchSize(
            self.decoder.batch_tokens, available_bytes(place), precision, may_grow=device.is_fast
        )
        self._random: torch.Generator | None = None

    def search(self, requests: Sequence[Request], decoding: Decoding) -> list[list[Hypothesis]]:
        if decoding.sampling and self._random is None:
            # Seeded once, or each call would repeat the draws of the last.
            self._random = torch.Generator(self.decoder.device).manual_seed(decoding.sampling.seed)
        found: dict[int, list[Hypothesis]] = {}

        def search_batch(rows: list[int]) -> None:
            batch = [requests[row] for row in rows]
            search = BeamSearch(self.decoder, batch, decoding, self._random)
            found.update(zip(rows, search.run(), strict=True))

        kinds = [(request.barred, request.stops_at_line_break) for request in requests]
        for group in grouped(range(len(requests)), kinds.__getitem__):
            lengths = {row: len(requests[row].source) for row in group}
            self._in_batches(search_batch, lengths, decoding)
        if self.precision == "float16":
            refuse_overflow(found.values())
        return [found[row] for row in range(len(requests))]

    def piece_scores(self, pairs: Sequence[Pair]) -> list[Floats]:
        found: dict[int, Floats] = {}

        def score_batch(rows: list[int]) -> None:
            table = self._forced_scores([pairs[row] for row in rows]).cpu().numpy()
            for row, scores in zip(rows, table, strict=True):
                found[row] = scores[: len(pairs[row].target) + 1]

        self._in_batches(score_batch, {n: max(map(len, pair)) for n, pair in enumerate(pairs)})
        return [found[row] for row in range(len(pairs))]

    def _in_batches(
        self,
        work: Callable[[list[int]], None],
        lengths: dict[int, int],
        decoding: Decoding | None = None,
    ) -> None:
        """Call `work` with batches of rows. One that runs out of memory loses no earlier one."""
        left = dict(lengths)

        def work_on_the_rest(tokens: int) -> None:
            rows = list(left)
            for places in by_length(list(left.values()), tokens):
                batch = [rows[place] for place in places]
                work(batch)
                for row in batch:
                    del left[row]

        with_end_marks = [length + 1 for length in lengths.values()]
        with torch.no_grad(), computing_in(self._dtype, self.decoder.device):
            self._batch_size.until_it_fits(work_on_the_rest, with_end_marks, decoding)

    def _forced_scores(self, pairs: Sequence[Pair]) -> torch.Tensor:
        table = padded([[*pair.target, EOS] for pair in pairs])
        targets = torch.as_tensor(table, device=self.decoder.device)  # (pairs, length)
        stepper = self.decoder.start([pair.source for pair in pairs], beam=1)
        rows, columns = torch.arange(len(pairs), device=targets.device), []
        for step in range(targets.shape[1]):
            scores = stepper.step(targets[:, :step]).float().log_softmax(-1)  # (pairs, symbols)
            columns.append(scores[rows, targets[:, step]])
            stepper.reorder(rows)
        return torch.stack(columns, 1)  # (pairs, length)


@contextmanager
def loading() -> Iterator[None]:
    """Explain it if the models that are loaded inside do not fit on the card."""
    try:
        yield
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        raise UserError(f"The GPU cannot hold this system's weights. {ADVICE_ON_MEMORY}") from error


class Ensemble:
    """Several models as one `Decoder`, whose probabilities are the mean of theirs."""

    def __init__(self, members: Sequence[Decoder]) -> None:
        self._members, first = members, members[0]
        self.name, self.device, self.batch_tokens = first.name, first.device, first.batch_tokens
        self.unwritten: Collection[int] = set(first.unwritten).intersection(
            *(member.unwritten for member in members)
        )

    @property
    def line_breaks(self) -> Sequence[int]:
        return cast(WritesText, self._members[0]).line_breaks

    def start(self, sources: Sequence[Sequence[int]], beam: int) -> Stepper:
        return _MeanStepper([member.start(sources, beam) for member in self._members])


class _MeanStepper:
    def __init__(self, steppers: Sequence[Stepper]) -> None:
        self._steppers = steppers

    def step(self, written: Tensor) -> Tensor:
        total = self._steppers[0].step(written).float().softmax(-1)  # (rows, symbols)
        for stepper in self._steppers[1:]:
            total += stepper.step(written).float().softmax(-1)
        # An end mark may be unlikely at the limit, but must stay possible.
        return total.clamp_(min=torch.finfo(total.dtype).tiny).log_()

    def reorder(self, rows: Tensor) -> None:
        for stepper in self._steppers:
            stepper.reorder(rows)
