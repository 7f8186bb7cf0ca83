"""From sentences to their translations: memory, model, glossary, tags, and what to check."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from mtadapt.corpora.corpus import Corpus, Segment
from mtadapt.corpora.reading.headings import heading_key
from mtadapt.corpora.text import one_line
from mtadapt.translator.bilingual_files import Entry
from mtadapt.translator.description import Description
from mtadapt.translator.flags import Flag, Kind, faults_of
from mtadapt.translator.markup import stand_ins
from mtadapt.translator.markup.inline import Pieces, merged
from mtadapt.translator.markup.projection import Projection
from mtadapt.translator.markup.sentences import MARK, Sentence
from mtadapt.translator.markup.word_alignment import Aligner, Question
from mtadapt.translator.memory import Memory
from mtadapt.translator.priming import Primer
from mtadapt.translator.spelling import loss_in_words
from mtadapt.translator.terms.glossary import Glossary
from mtadapt.translator.terms.placing import Draft, with_terms
from mtadapt.translator.translator import Translator


class Translated(NamedTuple):
    pieces: Pieces
    flags: list[Flag]
    is_from_memory: bool


class _Attempt(NamedTuple):
    restored: stand_ins.Restored
    lost: str = ""
    is_cut_short: bool = False


class SentenceTranslator:
    def __init__(
        self,
        translator: Translator,
        description: Description,
        base: Path,
        threads: int,
        glossary: Glossary | None,
        entries: Sequence[Entry],
    ) -> None:
        """`entries` are a memory that comes before the system's own."""
        self._translator, self._description, self._glossary = translator, description, glossary
        self._aligner = Aligner(translator, description.tagging)
        self._primer = Primer(description, base, translator.framing, threads, entries)
        own = (Corpus(base / folder).segments(description.langs) for folder in description.memory)
        pairs = ((each.texts[0], each.texts[1]) for corpus in own for each in corpus)
        self.memory = Memory(chain(pairs, (entry[:2] for entry in entries)))

    def translate(self, sentences: Sequence[Sentence]) -> list[Translated]:
        attempts = {n: own for n, own in enumerate(map(self._recalled, sentences)) if own}
        recalled, new = set(attempts), [n for n in range(len(sentences)) if n not in attempts]
        attempts.update(zip(new, self._attempts([sentences[n] for n in new]), strict=True))
        ordered = [attempts[n] for n in range(len(sentences))]
        texts = self._completed(sentences, ordered)
        termed = self._with_terms([sentences[n] for n in new], [texts[n] for n in new])
        for number, text in zip(new, termed, strict=True):
            texts[number] = text
        projections = list(map(Projection, sentences))
        questions = [
            Question(own.text, text, own.section, projection.parts())
            for own, text, projection in zip(sentences, texts, projections, strict=True)
        ]
        translated = []
        for number, alignment in enumerate(self._aligner.align(questions)):
            # A model may see no link to a term that it was made to use.
            if self._glossary and alignment.evidence:
                alignment.links = self._glossary.links(alignment.source, alignment.target)
            pieces = merged(projections[number].pieces(alignment))
            flags = self._flags(
                sentences[number], alignment.target, ordered[number], projections[number]
            )
            translated.append(Translated(pieces, flags, number in recalled))
        return translated

    def _recalled(self, sentence: Sentence) -> _Attempt | None:
        if (match := self.memory.get(sentence.spelt(sentence.text))) is None:
            return None
        spellings = {mark: code.text for mark, code in sentence.words.items()}
        restored = stand_ins.restored(sentence, match, spellings)
        # A translator may have numbered the placeholders, as in `%2$s`, to turn them round.
        if restored.faults and all(code.is_text for code in sentence.words.values()):
            restored = stand_ins.Restored(MARK.sub("", match), [], 0, is_reordered=False)
        return _Attempt(restored)

    def _attempts(self, sentences: Sequence[Sentence]) -> list[_Attempt]:
        """For each sentence, the first attempt that keeps its placeholders, or else the best."""
        best: dict[int, _Attempt] = {}
        plans = dict(enumerate(map(stand_ins.spellings_to_try, sentences)))
        while due := {
            number: spellings
            for number, plan in plans.items()
            if number not in best or best[number].restored.faults
            if (spellings := next(plan, None)) is not None
        }:
            segments = [self._segment(sentences[n], spellings) for n, spellings in due.items()]
            answers = self._translator.translate_segments(
                segments, self._description.tagging, None, self._primer.primes(segments)
            )
            for (number, spellings), (_, answer) in zip(due.items(), answers, strict=True):
                restored = stand_ins.restored(sentences[number], answer.text, spellings)
                escaped = stand_ins.with_percent_escaped(sentences[number], restored.text)
                restored = restored._replace(text=escaped)
                if number not in best or restored.faults < best[number].restored.faults:
                    best[number] = _Attempt(restored, answer.lost, answer.is_cut_short)
        return [best[number] for number in range(len(sentences))]

    def _segment(self, sentence: Sentence, spellings: stand_ins.Spellings) -> Segment:
        text = stand_ins.spelt(sentence.text, spellings)
        is_heading = heading_key(text) in self._description.headings
        return Segment((one_line(text),), 0, section=sentence.section, heading=is_heading)

    def _completed(self, sentences: Sequence[Sentence], attempts: Sequence[_Attempt]) -> list[str]:
        """With the placeholders that every attempt lost."""
        texts = [attempt.restored.text for attempt in attempts]
        questions = {
            n: Question(own.text, texts[n], own.section, [(0, at) for at in offsets if at])
            for n, own in enumerate(sentences)
            if (offsets := list(map(own.text.index, attempts[n].restored.missing)))
        }
        alignments = self._aligner.align(list(questions.values()))
        for number, alignment in zip(questions, alignments, strict=True):
            texts[number] = stand_ins.with_missing(alignment, attempts[number].restored.missing)
        return list(map(stand_ins.in_order, sentences, texts))

    def _with_terms(self, sentences: Sequence[Sentence], texts: list[str]) -> list[str]:
        if not self._glossary:
            return texts

        def retranslate(sources: Sequence[tuple[int, str]]) -> list[str]:
            attempts = self._attempts([sentences[n]._replace(text=text) for n, text in sources])
            return [
                texts[number] if attempt.restored.faults else attempt.restored.text
                for (number, _), attempt in zip(sources, attempts, strict=True)
            ]

        drafts = [Draft(s.text, text, s.section) for s, text in zip(sentences, texts, strict=True)]
        return with_terms(drafts, self._glossary, self._aligner, retranslate)

    def _flags(
        self, sentence: Sentence, text: str, attempt: _Attempt, projection: Projection
    ) -> list[Flag]:
        source, translation = sentence.spelt(sentence.text), sentence.spelt(text)
        faults: list[tuple[Kind, str]] = list(
            faults_of(source, translation, self._description.langs)
        )
        for term in self._glossary.unused(sentence.text, text) if self._glossary else ():
            faults.append(("term", f"{term.source} should be {' or '.join(term.forms)}"))
        if attempt.is_cut_short and translation.strip():
            faults.append(("omission", "part of the source seems not to be translated"))
        if attempt.lost:
            faults.append(("character", loss_in_words(attempt.lost)))
        for mark in attempt.restored.missing:
            faults.append(("markup", f"{sentence.spelt(mark) or 'a tag'} was put back by position"))
        if attempt.restored.is_reordered:
            faults.append(("markup", "the placeholders were put back in the source's order"))
        for span in projection.empty_spans:
            faults.append(("markup", f"the tags around '{sentence.spelt(span)}' hold nothing"))
        return [Flag(sentence.place, kind, detail, source, translation) for kind, detail in faults]
