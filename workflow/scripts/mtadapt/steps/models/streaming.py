"""Translating a test set in order, and learning its references only after translating them."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, repeat
from pathlib import Path

from mtadapt.corpora.corpus import Corpus, Segment
from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.corpora.text import batched
from mtadapt.device import Device
from mtadapt.documents.corpus_lines import translate_lines
from mtadapt.documents.passages import TranslatedPassage
from mtadapt.learning.lessons import STEP, Correction, Course, sample_of
from mtadapt.learning.online import OnlineModel
from mtadapt.stages.models import DecodeSpec
from mtadapt.steps.models.line_primes import LinePrimes
from mtadapt.store.artefacts import folders_of
from mtadapt.store.files import Json
from mtadapt.translator.description import Description
from mtadapt.translator.markup.inline import Passage
from mtadapt.translator.memory import Memory
from mtadapt.translator.memory_parts import Part
from mtadapt.translator.priming import Primer
from mtadapt.translator.sentence_translator import SentenceTranslator
from mtadapt.translator.terms.glossary import Glossary
from mtadapt.translator.translator import NO_PRIME, Translator

log = logging.getLogger(__name__)


class Stream:
    """Plays a translator who corrects each batch of lines, as `mtadapt learn` would take them."""

    def __init__(self, spec: DecodeSpec, translator: Translator, device: Device) -> None:
        """`translator` has the trained model, and is given a new engine after each step."""
        assert spec.learning
        self._spec, self._device, self._every = spec, device, spec.learning.every
        self._corpus, self._langs = Corpus(spec.corpus.folder), translator.framing.langs
        self._translator = translator
        self._model = OnlineModel(spec.models[0].folder, self._course(), device)
        self._corrections: list[Correction] = []
        self._learnt: list[Correction] = []
        self._repeats: list[int] = []
        self._doubted: list[int] = []
        self._undone = 0

    def lines(
        self, segments: Iterable[Segment], glossary: Glossary | None, primes: LinePrimes | None
    ) -> Iterator[tuple[Segment, TranslatedPassage]]:
        """`segments` have only their sources, and are numbered from 1."""
        references = self._corpus.side(self._langs[1])
        of_lines = primes.of_lines() if primes else repeat(NO_PRIME)
        for batch in batched(segments, self._every):
            memory = Memory([Part((SavedPair(*each) for each in self._corrections), Path())])
            recalled = [memory.recall(Passage([s.texts[0]], f"line {s.line}")) for s in batch]
            primed = zip(batch, islice(of_lines, len(batch)), recalled, strict=True)
            due = [(segment, prime) for segment, prime, pieces in primed if pieces is None]
            translated = translate_lines(
                (segment for segment, _ in due),
                self._sentence_translator(glossary, memory),
                [prime for _, prime in due],
                headings=self._spec.headings,
                search=primes.of_sentences if primes else None,
            )
            for segment, pieces in zip(batch, recalled, strict=True):
                if pieces is None:
                    yield next(translated)
                else:
                    self._repeats.append(segment.line)
                    yield segment, TranslatedPassage(pieces, [])
            if batch[-1].line < self._corpus.lines:
                self._learn(batch, list(islice(references, len(batch))))

    def summary(self) -> Json:
        """Lines are given by their numbers."""
        log.info(
            f"{len(self._learnt):,} reference(s) were learnt and {len(self._doubted):,} doubted, "
            f"{self._undone:,} step(s) were undone, and {len(self._repeats):,} line(s) were repeats"
        )
        return {
            "learnt": len(self._learnt),
            "doubted": self._doubted,
            "steps_undone": self._undone,
            "repeats": self._repeats,
        }

    def _learn(self, batch: Sequence[Segment], references: Sequence[str]) -> None:
        has_changed = False
        for part in batched(zip(batch, references, strict=True), STEP):
            new = [(segment.texts[0], reference) for segment, reference in part]
            step = self._model.learn(new, self._learnt)
            self._corrections += new
            self._learnt += [new[place] for place in step.learnt]
            self._doubted += [part[place][0].line for place in step.doubted]
            has_changed |= bool(step.learnt)
            if step.is_undone:
                self._undone += 1
                log.info(f"The step up to line {part[-1][0].line} was undone: {step.reason}")
        if has_changed:
            self._translator.engine = self._model.translator(self._spec.decoding).engine

    def _course(self) -> Course:
        """The guard must not see a reference early, as it would if the test set were a dev set."""
        spec, sources = self._spec, set(self._corpus.side(self._langs[0]))
        dev, rehearsal = (
            [pair for pair in sample_of(folders_of(corpora), self._langs) if pair[0] not in sources]
            for corpora in (spec.dev, spec.rehearsal)
        )
        section = spec.section or "US"
        return Course(spec.tagging, section, spec.headings, dev, rehearsal, bool(spec.priming))

    def _sentence_translator(self, glossary: Glossary | None, memory: Memory) -> SentenceTranslator:
        """The sentences come with the datastore's primes, which a near correction replaces."""
        spec, translator = self._spec, self._translator
        description = Description(
            system="",
            langs=(self._langs[0], self._langs[1]),
            models=[],
            search=spec.decoding,
            tagging=spec.tagging,
            section="US",
            headings=spec.headings,
            priming=None,
            is_primed=bool(spec.priming),
        )
        primer = Primer(description, Path(), translator.framing, self._device, memory)
        return SentenceTranslator(
            translator, spec.tagging, glossary, memory, primer, for_people=True
        )
