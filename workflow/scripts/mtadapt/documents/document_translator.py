"""Translating whole documents with a system of a project, or with an exported one."""

import logging
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from textwrap import shorten
from typing import NamedTuple, Self, get_args

from mtadapt.device import Device
from mtadapt.documents.checks.segments import findings_in, without_access_key
from mtadapt.documents.formats import names
from mtadapt.documents.layout import Cutter, Layout, passages_of
from mtadapt.documents.outcomes import Outcome, Translation, rows_of
from mtadapt.documents.passages import Cut, TextSoFar, TranslatedPassage
from mtadapt.documents.reading_back import written_and_checked
from mtadapt.documents.second_tries import translate_checked
from mtadapt.documents.sentences import cut_up
from mtadapt.encoding.tags import SECTIONS
from mtadapt.errors import UserError, unknown
from mtadapt.formats.text import require_lines
from mtadapt.translator.assessing import confidence_of_passage
from mtadapt.translator.description import Description
from mtadapt.translator.flags import Flag, faults_of
from mtadapt.translator.markup.inline import Passage, Pieces, read_aloud, written
from mtadapt.translator.markup.sentences import Sentence
from mtadapt.translator.memory import Memory
from mtadapt.translator.opening import open_translator
from mtadapt.translator.origins import Match
from mtadapt.translator.priming import Primer
from mtadapt.translator.sentence_translator import (
    SentenceTranslator,
    Translated,
    TranslateSentences,
)
from mtadapt.translator.spelling import warning_of_losses
from mtadapt.translator.terms.glossary import BETWEEN_FORMS, Glossary, Term
from mtadapt.translator.translator import Translator

log = logging.getLogger(__name__)

File = str | PathLike[str]
LONGEST_MESSAGE = 20_000
"""In characters. A longer text is not looked up whole in the memory."""


class DocumentTranslator:
    """Translates any number of texts and files with one system, its glossaries and memories."""

    def __init__(
        self,
        description: Description,
        base: Path,
        device: Device,
        glossaries: Sequence[File] = (),
        memories: Sequence[File] = (),
    ) -> None:
        """The folders that `description` names start from `base`."""
        self._description, self._base, self.device = description, base, device
        self.langs = description.langs
        of_the_system = [base / description.glossary] if description.glossary else []
        paths = [*of_the_system, *map(Path, glossaries)]
        self.glossary = Glossary.read_all(paths, self.langs) if paths else None
        self.glossary_of_files = self.glossary
        """Without the terms that the system was taught."""
        self.memory = Memory.read(description, base, list(map(Path, memories)))
        self.translate_sentences: TranslateSentences = self._by_the_model
        """A server puts its function here, to batch the sentences of many requests."""
        self._hold: object = None

    @cached_property
    def model(self) -> SentenceTranslator:
        """It is loaded for the first passage that no memory has."""
        (translator, primer), tagging = self._loaded, self._description.tagging
        return SentenceTranslator(
            translator, tagging, self.glossary, self.memory, primer, for_people=True
        )

    def with_terms(self, terms: Sequence[tuple[str, str]]) -> Self:
        """Make a translator that shares all with this one, and has these terms above its files'."""
        of_files = self.glossary_of_files
        pairs = [*(of_files.pairs() if of_files else ()), *terms]
        entries = (Term(source, tuple(forms.split(BETWEEN_FORMS))) for source, forms in pairs)
        other = self._without("model")
        other.glossary = Glossary(entries, self.langs) if terms else of_files
        return other

    def with_models(self, folders: Sequence[Path], hold: object = None) -> Self:
        """Make a translator with other bundles. It keeps `hold`, which saves them from deletion."""
        other = self._without("model", "_loaded")
        other._description = self._description.model_copy(update={"models": [*map(str, folders)]})
        other._hold = hold
        return other

    def _without(self, *cached: str) -> Self:
        other = copy(self)
        for name in cached:
            vars(other).pop(name, None)
        other.translate_sentences = other._by_the_model
        return other

    @cached_property
    def _loaded(self) -> tuple[Translator, Primer]:
        translator = self._open_translator()
        framing = translator.framing
        return translator, Primer(self._description, self._base, framing, self.device, self.memory)

    def _open_translator(self) -> Translator:
        description = self._description
        return open_translator(
            [self._base / folder for folder in description.models],
            description.decode.decoding(),
            replace(self.device, fast_path=description.fast_path),
            tries_again=True,
        )

    def _by_the_model(self, sentences: Sequence[Sentence]) -> list[Translated]:
        return self.model.translate(sentences)

    def translate(self, text: str, layout: Layout = "lines", section: str | None = None) -> str:
        """Translate plain text. `section` is that of all the text, whatever its headings say."""
        if not isinstance(text, str):
            raise TypeError('Give one string. For a list: translate("\\n".join(lines))')
        content = text.encode(errors="surrogatepass")
        translation = self.translate_document(content, "The text", "text", layout, section)
        warn_of_lost_characters(translation.flags)
        return translation.content.decode()

    def translate_document(
        self,
        content: bytes,
        name: str = "The input",
        format: str | None = None,
        layout: Layout = "lines",
        section: str | None = None,
        placeholders: bool = True,
        most_sentences: int | None = None,
        fuzzy: bool = False,
    ) -> Translation:
        """Translate a file's content into a file of its kind, which `name` or `format` tells.

        `layout` and `placeholders` are for plain text. With `fuzzy`, the messages whose source has
        changed are translated too.
        """
        if section and section not in SECTIONS:
            raise UserError(unknown("section", section, SECTIONS))
        headings, usual = self._description.headings, section or self._description.section
        cutter = Cutter(self.langs, headings, usual, bool(section), self.memory)
        job = _Job(
            name, cutter, self.translate_sentences, most_sentences, self.memory, self.glossary
        )
        document = names.Document(content, name, self.langs, names.Options(fuzzy))
        format_ = names.format_of(name, format)
        if format_ == "text":
            text = document.text().removeprefix("\ufeff")
            translation = (
                job.recalled(text, layout) or job.plain(text, layout, placeholders)
            ).encode()
            outcomes = job.outcomes
        elif len(content) > names.MOST_BYTES:
            raise names.too_large(name)
        else:
            translation, outcomes = written_and_checked(format_, document, job.passages)
        flags = [flag for _, outcome in outcomes for flag in outcome.flags]
        rows, skipped = rows_of(outcomes), dict(document.skipped)
        return Translation(
            translation, flags, job.sentences, job.from_memory, rows, skipped, outcomes
        )


def warn_of_lost_characters(flags: Sequence[Flag]) -> None:
    lost = {
        f'"{shorten(flag.source, 50, placeholder="…")}"': flag.detail
        for flag in flags
        if flag.kind == "character"
    }
    if lost:
        log.warning(warning_of_losses(lost))


class _Prepared(NamedTuple):
    passage: Passage
    cut: Cut
    recalled: Pieces | None = None


class _Job:
    """The translation of one document."""

    def __init__(
        self,
        name: str,
        cutter: Cutter,
        translate: TranslateSentences,
        most_sentences: int | None,
        memory: Memory | None = None,
        glossary: Glossary | None = None,
    ) -> None:
        self._name, self._cutter, self._translate = name, cutter, translate
        self._most_sentences = most_sentences
        self._memory = memory or Memory([])
        self._glossary = glossary
        self.outcomes: list[tuple[Passage, Outcome]] = []
        self.sentences = self.from_memory = 0
        self._so_far = TextSoFar()

    def recalled(self, text: str, layout: Layout) -> str | None:
        """A program's message of several lines reaches the server as plain text."""
        if "\n" not in text.strip() or len(text) > LONGEST_MESSAGE:
            return None
        passage = Passage([text], "line 1")
        pieces = self._memory.recall(passage)
        if pieces is None or (
            layout == "lines" and written(pieces).count("\n") != text.count("\n")
        ):
            return None
        self._count(1)
        return self._outcomes([_Prepared(passage, Cut([]), pieces)])[0].text

    def plain(self, text: str, layout: Layout, placeholders: bool) -> str:
        """A heading's section runs to the next heading, or to two blank lines."""
        if layout not in get_args(Layout):
            raise UserError(unknown("layout", layout, get_args(Layout)))
        require_lines(text, self._name)
        prepared, blank_lines = [], 0
        for passage in passages_of(text, layout, placeholders):
            blank_lines = 0 if read_aloud(passage.pieces).strip() else blank_lines + 1
            if blank_lines > 1:
                self._cutter.section = self._cutter.usual_section
            prepared.append(self._prepared(passage))
        return "\n".join(outcome.text for outcome in self._outcomes(prepared))

    def passages(self, passages: Sequence[Passage]) -> list[Outcome]:
        return self._outcomes(list(map(self._prepared, passages)))

    def _prepared(self, passage: Passage) -> _Prepared:
        recalled = self._memory.recall(passage)
        if recalled is not None:
            text = read_aloud(passage.pieces).strip()
            self._cutter.note_heading(text)
            self._so_far.add(text)
            self._count(1)
            return _Prepared(passage, Cut([]), recalled)
        try:
            cut = cut_up(passage, self._cutter)
        except UserError as error:
            raise UserError(f"{self._name}, {error}") from None
        cut = cut.with_each(lambda s: s._replace(earlier=passage.earlier, context=passage.context))
        self._count(len(cut.sentences))
        return _Prepared(passage, cut.with_each(self._so_far.followed_by))

    def _count(self, sentences: int) -> None:
        """As they are cut, so that the rest of a document that is too long is not."""
        self.sentences += sentences
        if self._most_sentences and self.sentences > self._most_sentences:
            raise UserError(f"The document has over {self._most_sentences:,} sentences. Split it.")

    def _outcomes(self, prepared: Sequence[_Prepared]) -> list[Outcome]:
        passages = [p.passage for p in prepared]
        results = translate_checked(passages, [p.cut for p in prepared], self._translate)
        nearest = iter(self._memory.nearest([p.passage for p in prepared if p.cut.sentences]))
        outcomes = []
        for (passage, cut, recalled), result in zip(prepared, results, strict=True):
            if recalled is not None:
                outcomes.append(self._of_a_match(passage, recalled))
                self.from_memory += 1
            elif result.sentences:
                outcomes.append(_of_sentences(passage, cut, result, next(nearest)))
                self.from_memory += len(result.sentences) - len(result.answers)
            else:
                outcomes.append(Outcome(result.pieces, is_segment=False))
        self.outcomes += zip(passages, outcomes, strict=True)
        return outcomes

    def _of_a_match(self, passage: Passage, pieces: Pieces) -> Outcome:
        """A person's translation is checked as any other, but is never changed."""
        source, translation = read_aloud(passage.pieces), read_aloud(pieces)
        faults = [finding.fault for finding in findings_in(passage, pieces)]
        faults += faults_of(source, translation, self._cutter.langs)
        if self._glossary:
            faults += self._glossary.faults(*map(without_access_key, (source, translation)))
        flags = [Flag(passage.place, *fault, source, translation) for fault in faults]
        match, confidence = Match(source, translation, 100), confidence_of_passage([1.0], flags)
        return Outcome(pieces, "memory", True, match, confidence, flags)


def _of_sentences(
    passage: Passage, cut: Cut, result: TranslatedPassage, nearest: Match | None
) -> Outcome:
    flags = result.flags(passage.place, read_aloud(passage.pieces))
    confidences = [sentence.confidence for sentence in result.sentences]
    match = next(filter(None, [nearest, *(sentence.match for sentence in result.sentences)]), None)
    confidence = confidence_of_passage(confidences, flags, match) if result.is_usable else 0.0
    pairs = list(zip(cut.sentences, result.sentences, strict=True))
    return Outcome(result.pieces, result.origin, False, match, confidence, flags, sentences=pairs)
