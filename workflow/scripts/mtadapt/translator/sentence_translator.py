"""From sentences to their translations: memory, priming, placeholders, glossary, tags and flags."""

from collections.abc import Callable, Hashable, Sequence
from copy import copy
from typing import NamedTuple

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.typography import Typography
from mtadapt.encoding.prompts.prompter import NO_HINTS, Hints, Texts
from mtadapt.encoding.tags import Tagging
from mtadapt.translator.assessing import Assessment, Candidate, assess
from mtadapt.translator.flags import Fault, Flag, faults_of
from mtadapt.translator.markup import stand_ins
from mtadapt.translator.markup.inline import Passage, Pieces, Role, merged
from mtadapt.translator.markup.projection import Projection
from mtadapt.translator.markup.sentences import MARK, Sentence
from mtadapt.translator.markup.word_alignment import Aligner, Question
from mtadapt.translator.memory import Memory
from mtadapt.translator.origins import Match
from mtadapt.translator.priming import Primer
from mtadapt.translator.reranking import Reranking
from mtadapt.translator.spelling import loss_in_words
from mtadapt.translator.terms.glossary import Glossary
from mtadapt.translator.terms.placing import Draft, Termed, with_terms
from mtadapt.translator.translator import Answer, Translator
from mtadapt.translator.typesetting import Typesetter


class Translated(NamedTuple):
    pieces: Pieces
    answer: Answer | None
    """What the model made of the sentence. None if its translation came from the memory."""
    flags: Sequence[Flag] = ()
    confidence: float = 1.0
    match: Match | None = None
    typography: Typography = Typography()
    """What it was typeset with."""


TranslateSentences = Callable[[Sequence[Sentence]], list[Translated]]


class _Attempt(NamedTuple):
    restored: stand_ins.Restored
    answer: Answer | None = None


class _Worded(NamedTuple):
    """A sentence's translation in its final words, which still lacks its codes."""

    sentence: Sentence
    attempt: _Attempt
    text: str
    faults: Sequence[Fault] = ()


class SentenceTranslator:
    """Translates sentences for every caller, from validation to the server."""

    def __init__(
        self,
        translator: Translator,
        tagging: Tagging,
        glossary: Glossary | None = None,
        memory: Memory | None = None,
        primer: Primer | None = None,
        *,
        for_people: bool = False,
    ) -> None:
        """Without a `primer`, each sentence keeps the prime that it comes with.

        Only text `for_people` to read or score is typeset, flagged and given a confidence.
        """
        self._typesetter = Typesetter(translator, memory) if for_people else None
        self._translator, self._tagging = translator, tagging
        self._glossary, self._memory, self._primer = glossary, memory, primer
        self._aligner, self.langs = Aligner(translator, tagging), translator.framing.langs
        self._prompter = prompter = translator.framing.prompter
        self._terms_to_show: Callable[[str], tuple[Texts, ...]] | None = None
        if glossary and prompter and prompter.template.terms:
            self._terms_to_show = glossary.to_show
            if translator.decoding.terms == "random":
                # Its flags would choose among the control's tries by the real terms.
                self._terms_to_show, self._glossary = glossary.drawn_at_random, None
        self._second_tries = copy(translator)
        self._second_tries.engine = Reranking(translator.engine, translator.framing)

    def translate(self, sentences: Sequence[Sentence]) -> list[Translated]:
        """Translate each sentence, so that it has every one of its codes exactly once."""
        with_codes = list(map(self._recalled_with_codes, sentences))
        others = [s for s, pieces in zip(sentences, with_codes, strict=True) if not pieces]
        translated = iter(self._translated(others))
        return [Translated(pieces, None) if pieces else next(translated) for pieces in with_codes]

    def _recalled_with_codes(self, sentence: Sentence) -> Pieces | None:
        """A person has placed the tags too, if the memory has the sentence with them."""
        if not self._memory or not sentence.codes:
            return None
        return self._memory.recall(Passage(_unchanged(sentence), sentence.place, sentence.context))

    def _translated(self, sentences: Sequence[Sentence]) -> list[Translated]:
        recalled = list(map(self._recalled, sentences))
        new = [s for s, match in zip(sentences, recalled, strict=True) if not match]
        by_the_model = iter(self._by_the_model(new))
        worded = [match or next(by_the_model) for match in recalled]
        projections = {
            number: Projection(sentence)
            for number, (sentence, _, text, _) in enumerate(worded)
            if (sentence.codes or sentence.words) and text != sentence.text
        }
        pieces = self._with_codes(sentences, [each.text for each in worded], projections)
        translated = [Translated(p, w.attempt.answer) for p, w in zip(pieces, worded, strict=True)]
        if not self._typesetter:
            return translated
        for number, assessment in enumerate(self._assessments(worded)):
            each = worded[number]
            translated[number] = translated[number]._replace(
                flags=self._flags(each, projections.get(number), assessment),
                confidence=assessment.confidence,
                match=each.sentence.match,
                typography=self._typesetter.typography if each.attempt.answer else Typography(),
            )
        return translated

    def _by_the_model(self, sentences: Sequence[Sentence]) -> list[_Worded]:
        if self._primer:
            primed = iter(self._primer.primed([s for s in sentences if not s.is_second_try]))
            sentences = [s if s.is_second_try else next(primed) for s in sentences]
        attempts = self._attempts(sentences)
        termed = self._with_terms(sentences, self._completed(sentences, attempts))
        worded = []
        for sentence, attempt, (text, faults) in zip(sentences, attempts, termed, strict=True):
            typeset = self._typesetter.typeset(sentence, text) if self._typesetter else text
            worded.append(_Worded(sentence, attempt, typeset, faults))
        return worded

    def _assessments(self, worded: Sequence[_Worded]) -> list[Assessment]:
        """What people translated is not judged."""
        candidates = [
            Candidate(sentence, text, attempt.answer)
            for sentence, attempt, text, _ in worded
            if attempt.answer
        ]
        assessed = iter(assess(candidates, self.langs, bool(self._prompter)))
        return [next(assessed) if each.attempt.answer else Assessment() for each in worded]

    def _recalled(self, sentence: Sentence) -> _Worded | None:
        source = sentence.spelt(sentence.text)
        match = self._memory.get(source, sentence.context) if self._memory else None
        if match is None:
            return None
        spellings = {mark: code.text for mark, code in sentence.words.items()}
        restored = stand_ins.restored(sentence, match, spellings)
        # A translator may have numbered the placeholders, as in `%2$s`, to turn them round.
        if restored.faults and all(code.is_text for code in sentence.words.values()):
            restored = stand_ins.Restored(MARK.sub("", match))
        attempt = _Attempt(restored)
        return _Worded(sentence, attempt, self._completed([sentence], [attempt])[0])

    def _attempts(self, sentences: Sequence[Sentence]) -> list[_Attempt]:
        """For each sentence, the first attempt that keeps its placeholders, or else the best."""
        best: dict[int, _Attempt] = {}
        untried = dict(enumerate(map(self._spellings_to_try, sentences)))
        while untried:
            due = {number: spellings.pop(0) for number, spellings in untried.items()}
            answers = self._answers([(sentences[number], due[number]) for number in due])
            for number, answer in zip(due, answers, strict=True):
                restored = stand_ins.restored(sentences[number], answer.text, due[number])
                if number not in best or restored.faults < best[number].restored.faults:
                    best[number] = _Attempt(restored, answer)
                if not restored.faults or not untried[number]:
                    del untried[number]
        return [best[number] for number in range(len(sentences))]

    def _spellings_to_try(self, sentence: Sentence) -> list[stand_ins.Spellings]:
        spellings = stand_ins.spellings_to_try(sentence, bool(self._prompter))
        return spellings[1:] if sentence.is_second_try and len(spellings) > 1 else spellings

    def _hints(self, sentence: Sentence) -> Hints:
        if not self._prompter:
            return NO_HINTS
        count = self._translator.decoding.sentences_before
        terms = self._terms_to_show(sentence.text) if self._terms_to_show else ()
        return Hints(terms, sentence.before[-count:] if count else ())

    def _answers(self, asked: Sequence[tuple[Sentence, stand_ins.Spellings]]) -> list[Answer]:
        """People get one translation for equal sentences, which a sampling search must not give."""
        segments, hints = [_segment(*each) for each in asked], [self._hints(s) for s, _ in asked]
        keys: list[Hashable] = [
            (segments[number], hints[number], sentence.is_second_try, *map(tuple, sentence.prime))
            if self._typesetter
            else number
            for number, (sentence, _) in enumerate(asked)
        ]
        distinct = {key: number for number, key in enumerate(keys)}
        answers: dict[Hashable, Answer] = {}
        for translator, is_second_try in ((self._translator, False), (self._second_tries, True)):
            due = [n for n in distinct.values() if asked[n][0].is_second_try == is_second_try]
            found = translator.translate_segments(
                [segments[n] for n in due],
                self._tagging,
                primes=[asked[n][0].prime for n in due],
                hints=[hints[n] for n in due],
            )
            answers.update((keys[n], answer) for n, (_, answer) in zip(due, found, strict=True))
        return [answers[key] for key in keys]

    def _completed(self, sentences: Sequence[Sentence], attempts: Sequence[_Attempt]) -> list[str]:
        """The attempts' texts, with the placeholders that every attempt lost."""
        texts, questions = [attempt.restored.text for attempt in attempts], {}
        for number, (sentence, attempt) in enumerate(zip(sentences, attempts, strict=True)):
            if attempt.restored.missing:
                offsets = map(sentence.text.index, attempt.restored.missing)
                parts = [(0, offset) for offset in offsets if offset]
                questions[number] = Question(sentence.text, texts[number], sentence.section, parts)
        alignments = self._aligner.align(list(questions.values()))
        for number, alignment in zip(questions, alignments, strict=True):
            texts[number] = stand_ins.with_missing(alignment, attempts[number].restored.missing)
        return list(map(stand_ins.in_order, sentences, texts))

    def _with_terms(self, sentences: Sequence[Sentence], texts: list[str]) -> list[Termed]:
        """A model that was shown its terms is not overruled. What it left out is flagged."""
        if not self._glossary or self._terms_to_show:
            return list(map(Termed, texts))

        def retranslate(sources: Sequence[tuple[int, str]]) -> list[str]:
            attempts = self._attempts([sentences[n]._replace(text=text) for n, text in sources])
            return [
                texts[number] if attempt.restored.faults else attempt.restored.text
                for (number, _), attempt in zip(sources, attempts, strict=True)
            ]

        drafts = [Draft(s.text, text, s.section) for s, text in zip(sentences, texts, strict=True)]
        return with_terms(drafts, self._glossary, self._aligner, retranslate)

    def _with_codes(
        self, sentences: Sequence[Sentence], texts: list[str], projections: dict[int, Projection]
    ) -> list[Pieces]:
        """Only a changed sentence that has codes has a projection, and so costs an alignment."""
        pieces: list[Pieces] = [
            _unchanged(sentence) if text == sentence.text else [text]
            for sentence, text in zip(sentences, texts, strict=True)
        ]
        questions = [
            Question(sentences[n].text, texts[n], sentences[n].section, projection.parts())
            for n, projection in projections.items()
        ]
        for number, alignment in zip(projections, self._aligner.align(questions), strict=True):
            # A model may see no link to a term that it was made to use.
            if self._glossary and alignment.evidence:
                alignment.links = self._glossary.links(alignment.source, alignment.target)
            pieces[number] = merged(projections[number].pieces(alignment))
        return pieces

    def _flags(
        self, worded: _Worded, projection: Projection | None, assessment: Assessment
    ) -> list[Flag]:
        sentence, attempt, text, known = worded
        source, translation = sentence.spelt(sentence.text), sentence.spelt(text)
        faults = [*faults_of(source, translation, self.langs), *assessment.faults, *known]
        if self._glossary:
            faults += self._glossary.faults(sentence.text, text)
        if attempt.answer and attempt.answer.lost:
            faults.append(Fault("character", loss_in_words(attempt.answer.lost)))
        for mark in attempt.restored.missing:
            faults.append(
                Fault("markup", f"{sentence.spelt(mark) or 'a tag'} was put back by position")
            )
        if attempt.restored.is_reordered:
            faults.append(Fault("markup", "the placeholders were put back in the source's order"))
        if projection and projection.is_by_position and self._translator.framing.is_served:
            faults.append(Fault("markup", "a tag was placed by its position alone"))
        for span in projection.empty_spans if projection else ():
            faults.append(Fault("markup", f"the tags around '{sentence.spelt(span)}' hold nothing"))
        return [Flag(sentence.place, kind, detail, source, translation) for kind, detail in faults]


def _unchanged(sentence: Sentence) -> Pieces:
    if not sentence.codes and not sentence.words:
        return [sentence.text]
    pieces: Pieces = [sentence.words.get(character, character) for character in sentence.text]
    for offset, code in reversed(sentence.codes):
        is_for_a_space = code.role in (Role.WRAP, Role.BREAK)
        end = offset + 1 if is_for_a_space and sentence.text.startswith(" ", offset) else offset
        pieces[offset:end] = [code]
    return merged(pieces)


def _segment(sentence: Sentence, spellings: stand_ins.Spellings) -> Segment:
    return Segment((stand_ins.spelt(sentence.text, spellings),), 0, section=sentence.section)
