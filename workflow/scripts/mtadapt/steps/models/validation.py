"""Scoring a model on its dev sets while it trains."""

import tempfile
from pathlib import Path

from mtadapt.config.schema.decoding import Decoding
from mtadapt.corpora.corpus import Corpus
from mtadapt.decoding.conversion import convert
from mtadapt.decoding.ctranslate2_engine import CTranslate2Engine
from mtadapt.encoding.framing import Framing
from mtadapt.metrics.scores import bleu
from mtadapt.models.protocols import Engine, Family, Learner, Worker
from mtadapt.retrieval import neighbours
from mtadapt.retrieval.datastore import Datastore
from mtadapt.stages.models import TrainSpec
from mtadapt.store.artefacts import folders_of
from mtadapt.translator.translator import Translator


class Validation:
    def __init__(self, spec: TrainSpec, framing: Framing, family: Family, worker: Worker) -> None:
        self._spec, self._framing, self._family, self._worker = spec, framing, family, worker
        self._sets = list(zip(map(Corpus, folders_of(spec.dev)), spec.dev_taggings, strict=True))

    def loss(self, learner: Learner) -> float:
        pairs = []
        for corpus, tagging in self._sets:
            pairs += self._framing.pairs(list(corpus.segments(self._spec.langs)), tagging)
        return learner.loss(pairs)

    def bleu(self, learner: Learner) -> float:
        spec, (source, target) = self._spec, self._spec.langs
        outputs: list[str] = []
        references: list[str] = []
        translator = Translator(
            self._engine(learner), self._framing, Decoding(beam=spec.training.dev_beam)
        )
        datastore = spec.priming and Datastore(
            folders_of(spec.datastore), spec.priming, self._framing
        )
        for number, (corpus, tagging) in enumerate(self._sets):
            primes = (
                datastore.primes(neighbours.load(spec.neighbours[number].folder))
                if datastore
                else None
            )
            answers = translator.translate_segments(
                corpus.segments([source]), tagging, None, primes
            )
            outputs += [answer.text for _, answer in answers]
            references += corpus.side(target)
        return bleu(outputs, references, target)

    def _engine(self, learner: Learner) -> Engine:
        # On a GPU, a converted copy would compete with training for memory.
        if self._worker.on_gpu or not (converted := learner.model.ctranslate2_spec()):
            return self._family.engine([learner.model], self._worker.fast_path)
        symbols = self._framing.vocabulary.symbols(self._spec.langs)
        with tempfile.TemporaryDirectory() as scratch:
            convert(converted, Path(scratch, "model"))
            return CTranslate2Engine(Path(scratch, "model"), symbols, 0, self._worker.threads)
