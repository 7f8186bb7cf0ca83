"""Choosing the fastest way to run a system that costs little on its dev set."""

import shutil
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple, cast

from mtadapt.config.schema.decoding import Precision
from mtadapt.corpora.corpus import Corpus
from mtadapt.corpora.corrections_log import Contents
from mtadapt.corrections.teaching import Teaching
from mtadapt.decoding.ctranslate2_engine import control_tokens_of
from mtadapt.device import Device
from mtadapt.documents.document_translator import DocumentTranslator
from mtadapt.encoding.subwords.short_list import pieces_in, write_short_list
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.errors import UserError
from mtadapt.metrics.scores import bleu
from mtadapt.models.bundle import MANIFEST, Bundle
from mtadapt.models.conversion import convert, spec_of
from mtadapt.models.protocols import Shrinks
from mtadapt.translator.description import Description
from mtadapt.words import count_words

COMMON_PIECES = (8_000, 16_000)
"""Beside those of the training text, so that a short list also serves words that it lacks."""
_SMALLER_BEAMS = (1, 2)
_MOST_SHARE_KEPT = 0.75


class Choice(NamedTuple):
    precision: Precision
    beam: int
    model: Path


class Trial(NamedTuple):
    description: Description
    name: str
    megabytes: float
    words_a_second: float
    bleu: float


def require_shrinkable(teaching: Teaching) -> None:
    """Raise a `UserError` unless `--small` has something to try, and a dev set to judge it by."""
    bundle, *others = map(Bundle.open, teaching.trained)
    if others or not (bundle.is_converted or bundle.is_adapter):
        raise UserError(
            f"--small needs a single model that CTranslate2 can run, which '{teaching.name}' is "
            "not. Export it without --small, or train a `student` on its translations."
        )
    if not teaching.guard:
        raise UserError(
            f"--small chooses on a dev set, and '{teaching.name}' has none. Give it a `dev:`."
        )


@dataclass
class Trials:
    """Translates the dev sets in each way, without the exact matches of any memory."""

    description: Description
    teaching: Teaching
    taught: Contents
    device: Device
    scratch: Path
    """Holds the models with short lists, until the export has been written."""

    def __post_init__(self) -> None:
        self._bundle = Bundle.open(Path(self.description.models[0]))
        self._with_short_list = cache(self._cut)

    def choose(self, allowance: float, report: Callable[[Trial], None]) -> tuple[Trial, Trial]:
        """Give the system as it is, and the first choice that loses at most `allowance` BLEU."""
        decode = self.description.decode
        own = Choice(decode.precision or "float32", decode.beam, self._bundle.folder)
        report(before := self._try(own))
        for choice in self._fastest_first(own):
            if choice == own:
                break
            report(after := self._try(choice))
            if before.bleu - after.bleu <= allowance:
                return before, after
        return before, before

    def _fastest_first(self, own: Choice) -> Iterator[Choice]:
        """A fixed order, so that the choice does not depend on what else the machine is doing."""
        beams = [*(beam for beam in _SMALLER_BEAMS if beam < own.beam), own.beam]
        for beam in beams:
            for model in filter(None, map(self._with_short_list, COMMON_PIECES)):
                yield Choice("int8", beam, model)
            yield Choice("int8", beam, own.model)
        for beam in beams:
            yield own._replace(beam=beam)

    def _try(self, choice: Choice) -> Trial:
        stated = {"precision": choice.precision, "beam": choice.beam}
        changes = {"decode": self.description.decode.model_copy(update=stated)}
        description = self.description.model_copy(update=changes | {"models": [str(choice.model)]})
        bare = description.model_copy(update={"memory": []})
        translator = DocumentTranslator(bare, Path(), self.device)
        # Loading the model must not count as translating.
        _ = translator.model
        bundle = Bundle.open(choice.model)
        pieces = bundle.vocabulary[bare.langs[1]].pieces
        sets = [Corpus(dev.folder) for dev in self.teaching.guard]
        sources, references = ([line for s in sets for line in s.side(lang)] for lang in bare.langs)
        started = time.perf_counter()
        outputs = translator.translate_document("\n".join(sources).encode(), "The dev set", "text")
        seconds = time.perf_counter() - started
        return Trial(
            description,
            f"{choice.precision}, beam {choice.beam}, {pieces:,} pieces",
            bundle.megabytes(choice.precision),
            sum(count_words(line, bare.langs[0]) for line in sources) / seconds,
            bleu(outputs.content.decode().split("\n"), references, bare.langs[1]),
        )

    def _cut(self, common: int) -> Path | None:
        """Write the model with a short list, which holds nothing for the dev set's sake."""
        whole, langs = self._bundle, self.description.langs
        # A datastore is stored as the ids of the whole vocabulary.
        if not whole.declaration.shrinks or self.description.priming or not self.teaching.rehearsal:
            return None
        folder = self.scratch / str(common)
        write_short_list(whole.folder, langs, self._wanted_pieces, common, folder)
        symbols = Vocabulary(folder).symbols(langs).target
        if len(symbols) > _MOST_SHARE_KEPT * len(whole.vocabulary.symbols(langs).target):
            return None
        shutil.copyfile(whole.folder / MANIFEST, folder / MANIFEST)
        cut = Bundle.open(folder)
        cast(Shrinks, whole.family).shrink(whole.checkpoint, symbols, {}, cut.checkpoint)
        convert(spec_of(cut.load()), cut.converted_int8, int8=True)
        return folder

    @cached_property
    def _wanted_pieces(self) -> set[str]:
        corpora = list(map(Corpus, self.teaching.rehearsal))
        taught = [*self.taught.pairs("correction"), *self.taught.pairs("term")]
        sides = [pair.source for pair in taught], [pair.target for pair in taught]
        texts = {
            lang: chain(*(c.side(lang) for c in corpora), lines)
            for lang, lines in zip(self.description.langs, sides, strict=True)
        }
        controls = control_tokens_of(self._bundle.converted).symbols()
        return controls | pieces_in(self._bundle.folder, texts)
