"""Translating the lines of a corpus, for validation, tables and back-translation."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, repeat

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.text import batched
from mtadapt.documents.layout import Cutter
from mtadapt.documents.passages import Cut, TextSoFar, TranslatedPassage, translate_passages
from mtadapt.documents.second_tries import translate_checked
from mtadapt.documents.sentences import cut_up
from mtadapt.documents.syntax.parsing import has_codes
from mtadapt.encoding.framing import Pair
from mtadapt.translator.markup.inline import Passage
from mtadapt.translator.markup.sentences import Sentence
from mtadapt.translator.sentence_translator import SentenceTranslator
from mtadapt.translator.translator import LINES_AT_ONCE, NO_PRIME

SearchSentences = Callable[[Sequence[tuple[Segment, Sentence]]], Iterator[Pair]]
"""Finds a prime for each sentence, which comes with its line."""


def translate_lines(
    segments: Iterable[Segment],
    translator: SentenceTranslator,
    primes: Iterable[Pair] | None = None,
    *,
    headings: Mapping[str, str] | None = None,
    search: SearchSentences | None = None,
    as_trained: bool = False,
) -> Iterator[tuple[Segment, TranslatedPassage]]:
    """Stream each line with the translation that the same text gets in a document.

    `primes` has one for each whole line, and `search` finds those of a line's parts.
    With `as_trained`, a line without codes is not split, as a training pair is not, nor checked.
    """

    document, so_far = "", TextSoFar()

    def cut(segment: Segment, prime: Pair) -> Cut:
        nonlocal document, so_far
        text, section = segment.texts[0], segment.section
        if as_trained and not has_codes(text):
            return Cut([Sentence(text, section, f"line {segment.line}", prime=prime)])
        cutter = Cutter(translator.langs, headings or {}, section, is_section_fixed=True)
        if segment.document != document:
            document, so_far = segment.document, TextSoFar()
        line = cut_up(_passage(segment), cutter).with_each(so_far.followed_by)
        if len(line.sentences) > 1:
            return line
        return line.with_each(lambda sentence: sentence._replace(prime=prime))

    remaining = iter(primes or repeat(NO_PRIME))
    for batch in batched(segments, LINES_AT_ONCE):
        cuts = [cut(segment, next(remaining)) for segment in batch]
        if search:
            cuts = _with_parts_primed(batch, cuts, search)
        if as_trained:
            lines = translate_passages(cuts, translator.translate)
        else:
            lines = translate_checked(list(map(_passage, batch)), cuts, translator.translate)
        yield from zip(batch, lines, strict=True)


def _with_parts_primed(
    lines: Sequence[Segment], cuts: Sequence[Cut], search: SearchSentences
) -> list[Cut]:
    """A line's prime serves only a sentence that is all of the line."""
    parted = {
        number: [(line, sentence) for sentence in cut.sentences]
        for number, (line, cut) in enumerate(zip(lines, cuts, strict=True))
        if any(s.spelt(s.text).split() != line.texts[0].split() for s in cut.sentences)
    }
    if not parted:
        return list(cuts)
    found = search(list(chain.from_iterable(parted.values())))
    return [
        cut.with_each(lambda s: s._replace(prime=next(found))) if number in parted else cut
        for number, cut in enumerate(cuts)
    ]


def _passage(segment: Segment) -> Passage:
    return Passage([segment.texts[0]], f"line {segment.line}", is_plain_text=True)
