"""Making training pairs of corrections, so that the model reads them as it will read sources."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.corpora.text import one_line
from mtadapt.documents.layout import Cutter
from mtadapt.documents.sentences import cut_up
from mtadapt.documents.syntax import names
from mtadapt.encoding.framing import Framing, Pair
from mtadapt.encoding.symbols import UNK
from mtadapt.errors import UserError
from mtadapt.learning.lessons import Correction, Course
from mtadapt.models.limits import MOST_SOURCE_PIECES, MOST_TRAINING_PIECES
from mtadapt.translator.markup import stand_ins
from mtadapt.translator.markup.inline import Passage
from mtadapt.translator.markup.sentences import MARK, Sentence
from mtadapt.translator.memory import nearest_in
from mtadapt.translator.memory_parts import Part
from mtadapt.translator.origins import Match
from mtadapt.translator.priming import LEAST_MATCH_OF_A_MEMORY
from mtadapt.translator.spelling import Spelling
from mtadapt.translator.translator import NO_PRIME


class Shown(NamedTuple):
    """A sentence of a correction. Its texts have stand-ins where the translator puts them."""

    source: str
    target: str
    section: str
    pair: Pair
    """With the source's tags."""
    prime: Pair = NO_PRIME


class Examples:
    """Cuts corrections into sentences, and spells and encodes those as the translator does."""

    def __init__(self, framing: Framing, course: Course) -> None:
        self._framing, self._course = framing, course
        self._spellings = [
            Spelling(framing.vocabulary[langs[0]], langs)
            for langs in (framing.langs, framing.langs[::-1])
        ]

    def of(self, correction: Correction) -> list[Shown]:
        """Give none if the two sides do not fit each other, or if the model cannot write them."""
        try:
            examples = [self._example(*sides) for sides in self._sentences(*correction)]
        except UserError:
            return []
        return list(filter(None, examples))

    def primed(self, examples: Sequence[Shown], earlier: Sequence[Correction]) -> list[Shown]:
        """Give each example its nearest correction or training pair, if the system is primed."""
        if not (self._course.is_primed and self._framing.can_prime):
            return list(examples)
        memory = Part(SavedPair(*pair) for pair in (*self._course.rehearsal, *earlier))
        matches = nearest_in([memory], [example.source for example in examples])
        return list(map(self._with_prime, examples, matches))

    def pair(self, example: Shown) -> Pair:
        """Give an example as it is trained on or scored."""
        return example.pair.after(example.prime)

    def without_source(self, example: Shown) -> Shown:
        tags = self._framing.source([], self._course.tagging, example.section)
        return example._replace(source="", pair=Pair(tags, example.pair.target))

    def _with_prime(self, example: Shown, match: Match | None) -> Shown:
        if not match or match.percent < 100 * LEAST_MATCH_OF_A_MEMORY:
            return example
        segment = Segment((one_line(match.source), one_line(match.translation)), 0)
        prime = self._framing.prime(self._framing.pairs([segment], self._course.tagging))
        fits = max(map(len, example.pair.after(prime))) < MOST_TRAINING_PIECES
        return example._replace(prime=prime) if fits else example

    def _sentences(self, source: str, target: str) -> Iterator[tuple[Sentence, str]]:
        langs = self._framing.langs
        sources = self._cut(source, langs, frozenset())
        # An access key is harder to recognise in a translation, unless it is known to be there.
        read = "".join(sentence.spelt(sentence.text) for sentence in sources)
        has_key = any(read.count(mark) < source.count(mark) for mark in "&_")
        syntax = frozenset([names.ACCESS_KEYS] if has_key else [])
        targets = [each.spelt(each.text) for each in self._cut(target, langs[::-1], syntax)]
        if len(sources) == len(targets):
            yield from zip(sources, targets, strict=True)
        elif sources and targets and not any(sentence.words for sentence in sources[1:]):
            text = " ".join(sentence.text for sentence in sources)
            yield sources[0]._replace(text=text), " ".join(targets)

    def _cut(self, text: str, langs: Sequence[str], syntax: frozenset[str]) -> list[Sentence]:
        cutter = Cutter(langs, self._course.headings, self._course.section)
        passage = Passage([text], "a correction", syntax=syntax, is_plain_text=True)
        return cut_up(passage, cutter).sentences

    def _example(self, sentence: Sentence, translation: str) -> Shown | None:
        as_written = {mark: code.text for mark, code in sentence.words.items()}
        marked = stand_ins.restored(sentence, translation, as_written)
        if marked.missing:
            return None
        shown = stand_ins.spellings_to_try(sentence, bool(self._framing.prompter))[0]
        texts = [one_line(stand_ins.spelt(text, shown)) for text in (sentence.text, marked.text)]
        source = self._spellings[0].respell(texts[0])
        signs = {ord(character): sign for sign, character in source.originals.items()}
        target = self._spellings[1].respell(texts[1].translate(signs))
        if target.originals or MARK.search(target.text):
            return None
        segment = Segment((source.text, target.text), 0, section=sentence.section)
        (pair,) = self._framing.pairs([segment], self._course.tagging)
        fits = len(pair.source) <= MOST_SOURCE_PIECES and len(pair.target) < MOST_TRAINING_PIECES
        is_writable = bool(pair.target) and UNK not in pair.target
        if not fits or not is_writable:
            return None
        return Shown(source.text, target.text, sentence.section, pair)
