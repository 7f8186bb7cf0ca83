"""Scoring a model on its dev sets while it trains."""

import tempfile
from pathlib import Path
from typing import Any

from mtadapt.corpora.corpus import Corpus
from mtadapt.encoding.pairs import encode_pairs
from mtadapt.encoding.tags import Tagging
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.metrics.scores import bleu
from mtadapt.nmt.conversion import convert, is_convertible
from mtadapt.nmt.ctranslate2_engine import CTranslate2Engine
from mtadapt.nmt.fairseq_engine import FairseqEngine
from mtadapt.nmt.likelihood import loss_in_bits
from mtadapt.nmt.settings import Search
from mtadapt.nmt.workers import Team
from mtadapt.steps.priming import memory_of
from mtadapt.store.jobs import Job
from mtadapt.translator.bundle import CONVERTED
from mtadapt.translator.translator import Engine, Translator


class Validation:
    def __init__(self, job: Job, vocabulary: Vocabulary, trainer: Any, team: Team) -> None:
        self._job, self._vocabulary, self._trainer, self._team = job, vocabulary, trainer, team
        self._langs = job.settings["langs"]
        self._sets = [
            (Corpus(folder), Tagging(**tagging))
            for folder, tagging in zip(job.inputs("dev"), job.settings["dev_taggings"], strict=True)
        ]

    def loss(self) -> float:
        pairs = [
            pair
            for corpus, tagging in self._sets
            for pair in encode_pairs(
                list(corpus.segments(self._langs)), tagging, self._vocabulary, self._langs
            )
        ]
        return loss_in_bits(self._trainer.get_model(), self._trainer.get_criterion(), pairs)

    def bleu(self) -> float:
        source, target = self._langs
        outputs: list[str] = []
        references: list[str] = []
        search = Search(beam=self._job.settings["training"]["dev_beam"])
        translator = Translator(self._engine(), self._vocabulary, self._langs, search)
        for number, (corpus, tagging) in enumerate(self._sets):
            memory = memory_of(self._job, self._vocabulary, number)
            answers = translator.translate_segments(
                corpus.segments([source]), tagging, primes=memory.primes() if memory else None
            )
            outputs += [answer.text for _, answer in answers]
            references += corpus.side(target)
        return bleu(outputs, references, target)

    def _engine(self) -> Engine:
        model, symbols = self._trainer.get_model(), self._vocabulary.symbols(self._langs)
        # On a GPU, a converted copy would compete with training for memory.
        if self._team.on_gpus or not is_convertible(model):
            return FairseqEngine([model], self._team.fast_path)
        with tempfile.TemporaryDirectory() as scratch:
            convert(model, symbols, Path(scratch, CONVERTED))
            return CTranslate2Engine(Path(scratch, CONVERTED), symbols, 0, self._team.threads)
