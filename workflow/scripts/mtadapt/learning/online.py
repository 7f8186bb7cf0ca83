"""A trained model of any family, which goes on learning from a few corrections at a time."""

import math
import random
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import torch

from mtadapt.config.schema.decoding import Decoding
from mtadapt.config.schema.training import Training
from mtadapt.decoding.torch_engine import TorchEngine
from mtadapt.device import Device
from mtadapt.encoding.framing import Pair
from mtadapt.learning.doubting import least_support, supports
from mtadapt.learning.examples import Examples, Shown
from mtadapt.learning.guard import Guard
from mtadapt.learning.lessons import Correction, Course, Step
from mtadapt.learning.nudging import Nudger
from mtadapt.models.bundle import MANIFEST, Bundle
from mtadapt.models.conversion import convert, spec_of
from mtadapt.models.protocols import Start, Worker
from mtadapt.models.torch_device import reduced_precision, start_torch
from mtadapt.store.files import read_manifest, write_manifest
from mtadapt.translator.opening import open_translator
from mtadapt.translator.translator import Translator

PASSES, EARLIER_IN_A_PASS, REHEARSED_IN_A_PASS = 2, 10, 6
_MEASURES = "learning.json"
# The learner's own optimiser and schedule go unused.
_TRAINING = Training(dropout=0, label_smoothing=0, optimizer="reset")


class _Measures(NamedTuple):
    """What later steps need to know of the dev set."""

    least_support: float
    trained_outputs: list[str]
    latest_outputs: list[str]


class OnlineModel:
    """Learns in steps. The same steps give the same model, whether or not it is saved between."""

    def __init__(
        self, trained: Path, course: Course, device: Device, learnt: Path | None = None
    ) -> None:
        """`trained` is a bundle, which is never changed. `learnt` is one that `save` wrote."""
        self._trained = bundle = Bundle.open(trained, device.threads)
        self._course, self._device = course, start_torch(device)
        self._framing = bundle.framing()
        checkpoint = Bundle.open(learnt).checkpoint if learnt else bundle.checkpoint
        start = Start(bundle.langs, bundle.vocabulary.symbols(bundle.langs), parent=checkpoint)
        worker = Worker(_in_bfloat16_if_possible(self._device))
        self._learner = bundle.family.learner(start, _TRAINING, worker)
        self._nudger = Nudger(self._learner)
        self._examples = Examples(self._framing, course)
        self._guard = Guard(self._examples, self._framing, course)
        self._engine = TorchEngine([bundle.family.decoder(self._learner.model, self._device)])
        if learnt:
            stored = read_manifest(learnt / _MEASURES)
            self._measures = _Measures(*(stored[name] for name in _Measures._fields))
        else:
            outputs = self._guard.outputs(self._engine)
            least = least_support(self._learner.model, self._examples, self._guard.sample)
            self._measures = _Measures(least, outputs, outputs)

    def learn(self, new: Sequence[Correction], earlier: Sequence[Correction]) -> Step:
        """Take one step on `new`, beside some of the `earlier` corrections that were learnt."""
        examples = list(map(self._examples.of, new))
        trusted = self._trusted(examples)
        doubted = [place for place in range(len(new)) if place not in trusted]
        if not trusted:
            return Step([], doubted)
        # Of two corrections of one source, the later counts.
        latest = {new[place][0]: examples[place] for place in trusted}
        standing = [pair for pair in dict(earlier).items() if pair[0] not in latest]
        passes = self._passes(list(chain.from_iterable(latest.values())), standing)
        weights = self._nudger.weights()
        objection = "it was interrupted"
        try:
            objection = self._objection_to(passes)
        finally:
            if objection:
                self._nudger.restore(weights)
        return Step([], doubted, True, objection) if objection else Step(trusted, doubted)

    def save(self, folder: Path, int8: bool = False) -> None:
        """Fill an empty folder with a bundle of the present weights, and any `int8` copy."""
        trained = self._trained
        trained.vocabulary.copy_to(folder, trained.langs)
        shutil.copyfile(trained.folder / MANIFEST, folder / MANIFEST)
        write_manifest(folder / _MEASURES, self._measures._asdict())
        bundle = Bundle.open(folder)
        self._learner.save({}, bundle.checkpoint, with_optimizer=False)
        # An adapter is merged into its base when it is opened.
        if trained.is_converted and not trained.declaration.stores_adapters:
            convert(spec_of(self._learner.model), bundle.converted)
            if int8:
                convert(spec_of(self._learner.model), bundle.converted_int8, int8=True)

    def translator(self, decoding: Decoding) -> Translator:
        """Give the translator that a bundle of the present weights would have."""
        with tempfile.TemporaryDirectory() as scratch:
            self.save(Path(scratch), int8=decoding.precision == "int8")
            return open_translator([Path(scratch)], decoding, self._device, tries_again=True)

    def _trusted(self, examples: Sequence[list[Shown]]) -> list[int]:
        """Give the places of the corrections whose every sentence seems to translate its source."""
        sentences = list(chain.from_iterable(examples))
        found = iter(supports(self._learner.model, self._examples, sentences))
        weakest = [min(islice(found, len(each)), default=-math.inf) for each in examples]
        return [n for n, support in enumerate(weakest) if support >= self._measures.least_support]

    def _passes(self, new: list[Shown], earlier: list[Correction]) -> Iterator[list[Pair]]:
        """Earlier corrections and training text are mixed in, so that neither is forgotten."""
        draws = random.Random(len(earlier))
        primed = self._examples.primed(new, earlier)
        for number in range(PASSES):
            others = [
                *_drawn(draws, earlier, EARLIER_IN_A_PASS),
                *_drawn(draws, self._course.rehearsal, REHEARSED_IN_A_PASS),
            ]
            examples = chain(primed if number % 2 else new, *map(self._examples.of, others))
            yield list(map(self._examples.pair, examples))

    def _objection_to(self, passes: Iterator[list[Pair]]) -> str:
        """Train on the passes, and say why the result must not stay, if it must not."""
        try:
            self._nudger.train(passes)
        except FloatingPointError:
            return "the weights diverged"
        outputs = self._guard.outputs(self._engine)
        before = self._measures
        objection = self._guard.objection(outputs, before.latest_outputs, before.trained_outputs)
        if not objection:
            self._measures = before._replace(latest_outputs=outputs)
        return objection


def _drawn(draws: random.Random, pairs: Sequence[Correction], most: int) -> list[Correction]:
    return draws.sample(pairs, min(most, len(pairs)))


def _in_bfloat16_if_possible(device: Device) -> Device:
    """A person waits for each step, so speed counts. float16 would need its loss scaled."""
    has_bf16 = reduced_precision(device.on_gpu, device.index) is torch.bfloat16
    return replace(device, mixed_precision=has_bf16 and device.mixed_precision is not False)
