"""Checking each translated passage, and trying again, or giving up, where it fails."""

from collections.abc import Sequence
from itertools import chain

from mtadapt.corpora.text import batched
from mtadapt.documents.checks.segments import findings_in
from mtadapt.documents.passages import Cut, TranslatedPassage, assembled, translate_passages
from mtadapt.translator.flags import Fault
from mtadapt.translator.markup.inline import Passage
from mtadapt.translator.markup.sentences import Sentence
from mtadapt.translator.sentence_translator import Translated, TranslateSentences
from mtadapt.translator.translator import LINES_AT_ONCE, NO_PRIME

UNUSABLE = Fault("untranslated", "no translation was found that could be used")


def translate_checked(
    passages: Sequence[Passage], cuts: Sequence[Cut], translate: TranslateSentences
) -> list[TranslatedPassage]:
    """Translate passages so that none breaks its file, and each that is in doubt has a flag."""
    results = list(map(_checked, passages, translate_passages(cuts, translate)))
    due = [
        (number, position, _for_a_second_try(sentence))
        for number, (cut, result) in enumerate(zip(cuts, results, strict=True))
        for position, sentence in enumerate(cut.sentences)
        if _may_be_mended(sentence, result.sentences[position], result)
    ]
    batches = batched((sentence for *_, sentence in due), LINES_AT_ONCE)
    seconds = chain.from_iterable(map(translate, batches))
    chosen: dict[int, list[Translated]] = {}
    for (number, position, _), second in zip(due, seconds, strict=True):
        first = results[number]
        sentences = chosen.setdefault(number, list(first.sentences))
        if first.faults or len(second.flags) < len(sentences[position].flags):
            sentences[position] = second._replace(match=sentences[position].match)
    for number, sentences in chosen.items():
        retried = _checked(passages[number], assembled(cuts[number], sentences))
        results[number] = min(results[number], retried, key=_badness)
    return list(map(_delivered, passages, results))


def _checked(passage: Passage, result: TranslatedPassage) -> TranslatedPassage:
    if not result.sentences:
        return result
    findings = findings_in(passage, result.pieces)
    breaking = [fault for fault, breaks in findings if breaks]
    known = {Fault(flag.kind, flag.detail) for part in result.sentences for flag in part.flags}
    faults = breaking or [*result.faults, *(fault for fault, _ in findings if fault not in known)]
    return result._replace(faults=faults, is_usable=not breaking)


def _may_be_mended(sentence: Sentence, first: Translated, passage: TranslatedPassage) -> bool:
    """A second try has no prime, other stand-ins, and a choice among the search's hypotheses."""
    if not first.answer:
        return False
    kinds = {"number", "empty", "loop"}
    if first.answer.primed:
        kinds |= {"term", "markup", "untranslated"}
    if sentence.words:
        kinds.add("untranslated")
    return bool(passage.faults) or any(flag.kind in kinds for flag in first.flags)


def _for_a_second_try(sentence: Sentence) -> Sentence:
    return sentence._replace(prime=NO_PRIME, is_second_try=True)


def _badness(result: TranslatedPassage) -> tuple[bool, int]:
    flags = sum(len(sentence.flags) for sentence in result.sentences)
    return not result.is_usable, len(result.faults) + flags


def _delivered(passage: Passage, result: TranslatedPassage) -> TranslatedPassage:
    if result.is_usable:
        return result
    return result._replace(pieces=passage.pieces, faults=[UNUSABLE, *result.faults])
