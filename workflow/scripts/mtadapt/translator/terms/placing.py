"""Making translations use a glossary's terms, with a model that was never trained to.

A translation that lacks a term gets two rivals. In one, the term takes the place of the words that
translated its source. The other translates a source in which the term stands already, so that the
model can fit articles and adjectives to it. The model's own score chooses between them.
"""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from mtadapt.translator.flags import Fault
from mtadapt.translator.markup.sentences import MARK
from mtadapt.translator.markup.word_alignment import Aligner, Alignment, Question, Range
from mtadapt.translator.terms.glossary import Glossary, Occurrence, uses

Retranslate = Callable[[Sequence[tuple[int, str]]], list[str]]
"""Translates the numbered lines again, from these sources in place of their own."""


class Draft(NamedTuple):
    source: str
    target: str
    section: str


class Termed(NamedTuple):
    text: str
    faults: Sequence[Fault] = ()


class _Choice(NamedTuple):
    occurrence: Occurrence
    form: str
    ousted: str | None
    """The words that it replaced, if they do not seem to have translated the term."""


def with_terms(
    drafts: Sequence[Draft], glossary: Glossary, aligner: Aligner, retranslate: Retranslate
) -> list[Termed]:
    """Return each draft's translation, with the terms that its source calls for."""
    lacking = {
        number: Question(*draft, [occurrence[:2] for occurrence in _lacked(draft, glossary)])
        for number, draft in enumerate(drafts)
        if glossary.unused(draft.source, draft.target)
    }
    alignments = dict(zip(lacking, aligner.align(list(lacking.values())), strict=True))
    spliced, choices, switched = {}, {}, []
    for number, alignment in alignments.items():
        draft = drafts[number]
        spliced[number], choices[number] = _spliced(draft, alignment, glossary, aligner)
        changes = [(choice.occurrence[:2], choice.form) for choice in choices[number]]
        switched.append((number, _replaced(draft.source, changes)))
    rivals = {n: [spliced[n], text] for n, text in zip(lacking, retranslate(switched), strict=True)}
    questions = [lacking[n]._replace(target=text) for n in lacking for text in rivals[n]]
    scores = iter(aligner.log_probabilities(questions))
    best = [Termed(draft.target) for draft in drafts]
    for number, texts in rivals.items():
        kept = [-len(glossary.unused(drafts[number].source, text)) for text in texts]
        text = max(zip(kept, islice(scores, len(texts)), texts, strict=True))[-1]
        faults = [
            Fault("term", f"{found.term.source} was placed by guess, instead of '{ousted}'")
            for found, _, ousted in choices[number]
            if ousted and text == spliced[number]
        ]
        best[number] = Termed(text, faults)
    return best


def _lacked(draft: Draft, glossary: Glossary) -> list[Occurrence]:
    """Every occurrence of each term that is used too seldom."""
    unused = glossary.unused(draft.source, draft.target)
    return [occurrence for occurrence in glossary.find(draft.source) if occurrence.term in unused]


def _spliced(
    draft: Draft, alignment: Alignment, glossary: Glossary, aligner: Aligner
) -> tuple[str, list[_Choice]]:
    """Placeholders, and terms that are there already, are not written over."""
    target, whole = draft.target, (0, len(alignment.words))
    lacked = _lacked(draft, glossary)
    used = (found.term for found in glossary.find(draft.source) if found not in lacked)
    taken = [use for term in used for use in uses(term, target)]
    taken += [mark.span() for mark in MARK.finditer(target)]
    changes: list[tuple[Range, str]] = []
    choices = []
    for occurrence in lacked:
        part, term = occurrence[:2], occurrence.term
        free = _free(alignment, whole, taken)
        if not free:
            continue
        gaps = max(alignment.best_span(part, run) for run in free)[1]
        start, end = alignment.characters(gaps)
        overlapping = [use for use in uses(term, target) if use[0] < end and start < use[1]]
        if overlapping:
            taken.append(overlapping[0])
            continue
        forms = [_capitalised(form) if not start else form for form in term.forms]
        texts = [_replaced(target, [((start, end), form)]) for form in forms]
        asked = [Question(draft.source, text, draft.section, ()) for text in texts]
        scores = aligner.log_probabilities(asked) if len(forms) > 1 else [0.0]
        best = scores.index(max(scores))
        taken.append((start, end))
        changes.append(((start, end), forms[best]))
        form = term.forms[best]
        form = form if occurrence.start else _capitalised(form)
        is_aligned = (
            part in alignment.evidence and alignment.evidence[part][slice(*gaps)].sum() >= 0
        )
        choices.append(_Choice(occurrence, form, None if is_aligned else target[start:end]))
    return _replaced(target, changes), choices


def _free(alignment: Alignment, gaps: Range, taken: Sequence[Range]) -> list[Range]:
    """The runs of words that are not taken."""
    runs, first = [], gaps[0]
    for number, (start, end) in enumerate(alignment.words):
        if any(low < end and start < high for low, high in taken):
            runs.append((first, number))
            first = number + 1
    return [(first, last) for first, last in [*runs, (first, gaps[1])] if first < last]


def _replaced(text: str, changes: Sequence[tuple[Range, str]]) -> str:
    for (start, end), new in sorted(changes, reverse=True):
        # `l'eau` and `COVID-19` have several words, and a term must stay a whole one.
        before = " " if text[:start][-1:].isalnum() and new[0].isascii() else ""
        after = " " if text[end : end + 1].isalnum() and new[-1].isascii() else ""
        text = f"{text[:start]}{before}{new}{after}{text[end:]}"
    return text


def _capitalised(form: str) -> str:
    """`pH` and `mRNA` stay as they are."""
    return form[0].upper() + form[1:] if form.split(maxsplit=1)[0].islower() else form
