"""Scoring a model on its dev sets while it trains."""

import tempfile
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path

import numpy as np
import torch

from mtadapt.config.families import declaration_of
from mtadapt.config.schema.decoding import Decoding, Precision
from mtadapt.corpora.corpus import Corpus
from mtadapt.decoding.ctranslate2_engine import CTranslate2Engine
from mtadapt.decoding.generator_engine import GeneratorEngine
from mtadapt.decoding.torch_engine import TorchEngine
from mtadapt.device import Device, release_freed_memory
from mtadapt.documents.corpus_lines import translate_lines
from mtadapt.encoding.framing import Framing, Pair
from mtadapt.metrics.scores import bleu
from mtadapt.models.bundle import Bundle, family_named
from mtadapt.models.conversion import convert, spec_of
from mtadapt.models.limits import MOST_TRAINING_PIECES
from mtadapt.models.protocols import Learner, Model
from mtadapt.models.search import Engine
from mtadapt.models.torch_device import precision_of
from mtadapt.retrieval import neighbours
from mtadapt.retrieval.datastore import Datastore
from mtadapt.stages.models import TrainSpec
from mtadapt.store.artefacts import folders_of
from mtadapt.translator.sentence_translator import SentenceTranslator
from mtadapt.translator.translator import NO_PRIME, Translator


class Validation:
    """Scores a model on its dev sets, by BLEU or by loss as the training asks."""

    def __init__(self, spec: TrainSpec, framing: Framing, device: Device) -> None:
        self._spec, self._framing, self._device = spec, framing, device
        self._sets = list(zip(map(Corpus, folders_of(spec.dev)), spec.dev_taggings, strict=True))
        self._by_loss = spec.training.select == "loss"
        self._in_int8 = declaration_of(spec.model_family).validates_in_int8

    def of_learner(self, learner: Learner) -> float:
        if self._by_loss:
            return learner.loss(self._pairs(self._framing))
        return self._bleu(self._engine(learner.model, self._framing), self._framing)

    def of_bundle(self, bundle: Bundle) -> float:
        """Score a bundle in its own vocabulary, and with only the tags that it knows."""
        framing = bundle.framing()
        if self._by_loss:
            scores = bundle.load(self._device).log_probabilities(self._pairs(framing))
            plain = map(framing.prompted, self._pairs(framing, primed=False))
            pieces = [len(pair.target) + 1 for pair in plain]
            return -float(np.average(scores, weights=pieces) / np.log(2))
        converted = bundle.converted_int8 if self._in_int8 else bundle.converted
        # Loading it again would double the memory of a training.
        if converted.exists() and not self._device.on_gpu:
            return self._bleu(self._ctranslate2(converted, framing), framing)
        return self._bleu(self._engine(bundle.load(self._device), framing), framing)

    def _pairs(self, framing: Framing, primed: bool = True) -> list[Pair]:
        pairs = []
        for number, (corpus, tagging) in enumerate(self._sets):
            plain = framing.pairs(list(corpus.segments(self._spec.langs)), tagging)
            primes = self._primes(number, framing) if primed else repeat(NO_PRIME)
            pairs += [
                pair.after(prime) if _can_be_scored(pair.after(prime)) else pair
                for pair, prime in zip(plain, primes, strict=False)
            ]
        return pairs

    def _primes(self, number: int, framing: Framing) -> Iterator[Pair]:
        """For the lines of one dev set."""
        spec = self._spec
        if not spec.priming or not framing.can_prime:
            return repeat(NO_PRIME)
        datastore = Datastore(folders_of(spec.datastore), spec.priming, framing)
        return datastore.primes(neighbours.load(spec.neighbours[number].folder))

    def _bleu(self, engine: Engine, framing: Framing) -> float:
        source, target = self._spec.langs
        outputs: list[str] = []
        references: list[str] = []
        translator = Translator(engine, framing, Decoding(beam=self._spec.training.dev_beam))
        for number, (corpus, tagging) in enumerate(self._sets):
            primes = self._primes(number, framing)
            sentences = SentenceTranslator(translator, tagging)
            lines = translate_lines(corpus.segments([source]), sentences, primes, as_trained=True)
            outputs += [line.text() for _, line in lines]
            references += corpus.side(target)
        return bleu(outputs, references, target)

    def _engine(self, model: Model, framing: Framing) -> Engine:
        release_freed_memory()
        # On a GPU, a converted copy would compete with training for memory.
        converted = None if self._device.on_gpu else spec_of(model)
        if not converted:
            decoder = family_named(self._spec.model_family).decoder(model, self._device)
            return TorchEngine([decoder], self._device, _torch_precision(self._device))
        with tempfile.TemporaryDirectory() as scratch:
            convert(converted, Path(scratch, "model"), self._in_int8)
            del converted
            return self._ctranslate2(Path(scratch, "model"), framing)

    def _ctranslate2(self, folder: Path, framing: Framing) -> Engine:
        symbols = framing.vocabulary.symbols(self._spec.langs)
        release_freed_memory()
        if chat := framing.vocabulary[self._spec.langs[0]].chat:
            return GeneratorEngine(folder, chat, self._device)
        return CTranslate2Engine(
            folder, symbols, self._device, "int8" if self._in_int8 else "float32"
        )


def _torch_precision(device: Device) -> Precision:
    """A card's fast path validates in bfloat16 if it trains in it. Float16 may overflow.

    `decode.precision` has no say, or changing it would choose another checkpoint.
    """
    is_reduced = device.on_gpu and device.is_fast and precision_of(device) is torch.bfloat16
    return "bfloat16" if is_reduced else "float32"


def _can_be_scored(pair: Pair) -> bool:
    return max(map(len, pair)) < MOST_TRAINING_PIECES
