"""Translating whole documents with a system of a project, or with an exported one."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from textwrap import shorten
from typing import NamedTuple, get_args

from mtadapt.device import Device
from mtadapt.documents.formats import names
from mtadapt.documents.layout import Cutter, Layout, passages_of
from mtadapt.documents.outcomes import Outcome, Row, Translation, doubtful_first
from mtadapt.documents.passages import Cut, translate_passages
from mtadapt.documents.sentences import cut_up
from mtadapt.encoding.tags import SECTIONS
from mtadapt.errors import UserError, unknown
from mtadapt.formats.text import require_lines
from mtadapt.translator.assessing import confidence_of_passage
from mtadapt.translator.description import Description
from mtadapt.translator.flags import Flag
from mtadapt.translator.markup.inline import Passage, Pieces, read_aloud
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
from mtadapt.translator.terms.glossary import Glossary
from mtadapt.translator.translator import Translator

log = logging.getLogger(__name__)

File = str | PathLike[str]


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
        self._description, self._base, self._device = description, base, device
        self.langs = description.langs
        if not glossaries and description.glossary:
            glossaries = [base / description.glossary]
        paths = list(map(Path, glossaries))
        self._glossary = Glossary.read_all(paths, self.langs) if paths else None
        self.memory = Memory.read(description, base, list(map(Path, memories)))
        self.translate_sentences: TranslateSentences = self._by_the_model
        """A server puts its function here, to batch the sentences of many requests."""

    @cached_property
    def model(self) -> SentenceTranslator:
        """It is loaded for the first passage that no memory has."""
        description, base, device = self._description, self._base, self._device
        translator = self._open_translator()
        primer = Primer(description, base, translator.framing, device, self.memory)
        return SentenceTranslator(
            translator, description.tagging, self._glossary, self.memory, primer, for_people=True
        )

    def _open_translator(self) -> Translator:
        description = self._description
        return open_translator(
            [self._base / folder for folder in description.models],
            description.decode.decoding(),
            replace(self._device, fast_path=description.fast_path),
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
        job = _Job(name, cutter, self.translate_sentences, most_sentences, self.memory)
        document = names.Document(content, name, self.langs, names.Options(fuzzy))
        format_ = names.format_of(name, format)
        if format_ == "text":
            text = document.text().removeprefix("\ufeff")
            translation = job.plain(text, layout, placeholders).encode()
        elif len(content) > names.MOST_BYTES:
            raise names.too_large(name)
        else:
            translation = names.translator_of(format_)(document, job.passages)
        flags = [flag for row in job.rows for flag in row.outcome.flags]
        rows, skipped = doubtful_first(job.rows), dict(document.skipped)
        return Translation(translation, flags, job.sentences, job.from_memory, rows, skipped)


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
    ) -> None:
        self._name, self._cutter, self._translate = name, cutter, translate
        self._most_sentences = most_sentences
        self._memory = memory or Memory([])
        self.rows: list[Row] = []
        self.sentences = self.from_memory = 0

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
            self._cutter.note_heading(read_aloud(passage.pieces).strip())
            return _Prepared(passage, Cut([]), recalled)
        try:
            cut = cut_up(passage, self._cutter)
        except UserError as error:
            raise UserError(f"{self._name}, {error}") from None
        cut = cut.with_each(lambda s: s._replace(earlier=passage.earlier, context=passage.context))
        return _Prepared(passage, cut)

    def _outcomes(self, prepared: Sequence[_Prepared]) -> list[Outcome]:
        self.sentences += sum(len(p.cut.sentences) + (p.recalled is not None) for p in prepared)
        if self._most_sentences and self.sentences > self._most_sentences:
            raise UserError(f"The document has over {self._most_sentences:,} sentences. Split it.")
        translated = translate_passages([p.cut for p in prepared], self._translate)
        nearest = iter(self._memory.nearest([p.passage for p in prepared if p.cut.sentences]))
        outcomes = []
        for (passage, _, recalled), result in zip(prepared, translated, strict=True):
            source = read_aloud(passage.pieces)
            if recalled is not None:
                outcome = Outcome(
                    recalled, "memory", True, Match(source, read_aloud(recalled), 100)
                )
                self.from_memory += 1
            elif result.sentences:
                flags = result.flags(passage.place, source)
                confidence = confidence_of_passage([s.confidence for s in result.sentences], flags)
                match = next(nearest) or result.sentences[0].match
                outcome = Outcome(result.pieces, result.origin, False, match, confidence, flags)
                self.from_memory += len(result.sentences) - len(result.answers)
            else:
                outcomes.append(Outcome(result.pieces))
                continue
            outcomes.append(outcome)
            self.rows.append(Row(passage.place, source, outcome))
        return outcomes
