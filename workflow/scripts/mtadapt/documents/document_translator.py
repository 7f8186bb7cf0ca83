"""Translating whole documents with a system of a project, or with an exported one."""

import logging
from collections.abc import Callable, Sequence
from copy import copy
from itertools import chain
from os import PathLike
from pathlib import Path
from textwrap import shorten
from typing import NamedTuple, Self, get_args

from mtadapt.corpora.limits import MOST_CHARACTERS, only_carriage_returns
from mtadapt.corpora.text import batched
from mtadapt.documents.formats import names
from mtadapt.documents.layout import Cutter, Layout, Span, unwrapped, wrapped_like
from mtadapt.documents.sentences import sentences_in
from mtadapt.encoding.tags import SECTIONS
from mtadapt.errors import UserError, unknown
from mtadapt.translator.bilingual_files import read_entries
from mtadapt.translator.description import Description
from mtadapt.translator.flags import Flag
from mtadapt.translator.markup.inline import (
    Passage,
    Piece,
    Pieces,
    Recalled,
    merged,
    read_aloud,
    written,
)
from mtadapt.translator.markup.sentences import Sentence
from mtadapt.translator.markup.superscripts import expanded
from mtadapt.translator.opening import open_translator
from mtadapt.translator.sentence_translator import SentenceTranslator, Translated
from mtadapt.translator.spelling import warning_of_losses
from mtadapt.translator.terms.glossary import Glossary
from mtadapt.translator.translator import LINES_AT_ONCE

log = logging.getLogger(__name__)

File = str | PathLike[str]
TranslateSentences = Callable[[Sequence[Sentence]], list[Translated]]


class Translation(NamedTuple):
    content: bytes
    """The document, in the format that it came in."""
    flags: list[Flag]
    """What a reviewer must check."""
    sentences: int
    from_memory: int
    """How many of them were exact matches."""


class DocumentTranslator:
    def __init__(
        self,
        description: Description,
        base: Path,
        threads: int = 1,
        gpus: int = 0,
        glossary: File | None = None,
        memory: File | None = None,
    ) -> None:
        """The folders that `description` names start from `base`."""
        self._description, self.langs = description, description.langs
        glossary = glossary or (description.glossary and base / description.glossary)
        terms = Glossary.read(Path(glossary), self.langs) if glossary else None
        entries = read_entries(Path(memory), self.langs, "memory") if memory else []
        bundles = [base / folder for folder in description.models]
        decoding = description.decode.decoding()
        translator = open_translator(
            bundles, decoding, threads, gpus, description.fast_path, tries_again=True
        )
        sentences = SentenceTranslator(translator, description, base, threads, terms, entries)
        self._is_known = sentences.memory.__contains__
        self.translate_sentences: TranslateSentences = sentences.translate

    @classmethod
    def from_export(
        cls,
        folder: File,
        threads: int = 1,
        gpus: int = 0,
        glossary: File | None = None,
        memory: File | None = None,
    ) -> Self:
        description = Description.of_export(folder)
        return cls(description, Path(folder).resolve(), threads, gpus, glossary, memory)

    def through(self, translate_sentences: TranslateSentences) -> Self:
        """A copy that hands its sentences on, for a server to batch them with others'."""
        other = copy(self)
        other.translate_sentences = translate_sentences
        return other

    def translate(
        self, text: str, layout: Layout = "paragraphs", section: str | None = None
    ) -> str:
        """Plain text. `section` is that of all the text, whatever its headings say."""
        if not isinstance(text, str):
            raise TypeError('Give one string. For a list: translate("\\n".join(lines), "lines")')
        job = self._job(section)
        translation = job.plain(text, layout)
        warn_of_lost_characters(job.flags)
        return translation

    def translate_document(
        self,
        content: bytes,
        name: str = "The input",
        format: str | None = None,
        layout: Layout = "paragraphs",
        section: str | None = None,
        placeholders: bool = False,
        most_sentences: int | None = None,
    ) -> Translation:
        """`name` tells the format, unless that is given. `layout` is for plain text."""
        document, job = names.Document(content, name, self.langs), self._job(section)
        job.most_sentences = most_sentences
        if (format_ := names.format_of(name, format)) == "text":
            text = document.text().removeprefix("\ufeff")
            translation = job.plain(text, layout, placeholders).encode()
        elif len(content) > names.MOST_BYTES:
            raise names.too_large(name)
        else:
            job.name = f"{name}, "
            translation = names.translator_of(format_)(document, job.passages)
        return Translation(translation, job.flags, job.sentences, job.from_memory)

    def _job(self, section: str | None) -> "_Job":
        if section and section not in SECTIONS:
            raise UserError(unknown("section", section, SECTIONS))
        cutter = Cutter(self.langs, self._description.headings, self._description.section)
        return _Job(cutter, self._is_known, self.translate_sentences, section)


def warn_of_lost_characters(flags: Sequence[Flag]) -> None:
    if lost := {
        f'"{shorten(flag.source, 50, placeholder="…")}"': flag.detail
        for flag in flags
        if flag.kind == "character"
    }:
        log.warning(warning_of_losses(lost))


class _Job:
    """The translation of one document."""

    def __init__(
        self,
        cutter: Cutter,
        is_known: Callable[[str], bool],
        translate: TranslateSentences,
        section: str | None,
    ) -> None:
        self._cutter, self._is_known, self._translate = cutter, is_known, translate
        self._section, self.name = section, ""
        self.most_sentences: int | None = None
        self.flags: list[Flag] = []
        self.sentences = self.from_memory = 0

    def plain(self, text: str, layout: Layout, placeholders: bool = False) -> str:
        if layout not in get_args(Layout):
            raise UserError(unknown("layout", layout, get_args(Layout)))
        running = unwrapped(text) if layout == "wrapped" else text
        _check(running)
        if placeholders:
            lines = enumerate(running.split("\n"), 1)
            translated = self.passages([Passage([line], f"line {n}") for n, line in lines])
            joined = "\n".join(map(written, translated))
        else:
            parts = self._cutter.cut(running, layout, self._is_known)
            cut: list[Piece | Sentence] = [
                Sentence(p.text, p.section, f"line {p.line}") if isinstance(p, Span) else p
                for p in parts
            ]
            joined = written(self._joined([cut])[0])
        return wrapped_like(text, joined) if layout == "wrapped" else joined

    def passages(self, passages: Sequence[Passage]) -> list[Pieces]:
        cut = []
        for passage in passages:
            if len(read_aloud(passage.pieces)) > MOST_CHARACTERS:
                raise UserError(
                    f"{self.name}{passage.place} has over {MOST_CHARACTERS:,} characters. "
                    "Break it up."
                )
            try:
                cut.append(list(sentences_in(passage, self._cutter, self._is_known)))
            except UserError as error:
                raise UserError(f"{self.name}{error}") from None
        return self._joined(cut)

    def _joined(self, cut: Sequence[Sequence[Piece | Sentence]]) -> list[Pieces]:
        sentences = [
            own._replace(section=self._section or own.section)
            for parts in cut
            for own in parts
            if isinstance(own, Sentence)
        ]
        if self.most_sentences and self.sentences + len(sentences) > self.most_sentences:
            raise UserError(f"The document has over {self.most_sentences:,} sentences. Split it.")
        translated = [t for own in batched(sentences, LINES_AT_ONCE) for t in self._translate(own)]
        self.flags += [flag for own in translated for flag in own.flags]
        self.sentences += len(translated)
        self.from_memory += sum(own.is_from_memory for own in translated)
        answers = iter(translated)
        return [
            _whole([next(answers) if isinstance(own, Sentence) else own for own in parts])
            for parts in cut
        ]


def _whole(parts: Sequence[Piece | Translated]) -> Pieces:
    runs = (part.pieces if isinstance(part, Translated) else [part] for part in parts)
    pieces = merged(expanded(chain.from_iterable(runs)))
    origins = {own.is_from_memory for own in parts if isinstance(own, Translated)}
    return Recalled(pieces) if origins == {True} else pieces


def _check(text: str) -> None:
    if "\r" in text.strip() and "\n" not in text.strip():
        raise only_carriage_returns("The text")
    for number, line in enumerate(text.split("\n"), 1):
        if "\0" in line:
            raise UserError(f"Line {number} of the text holds U+0000. Save it as UTF-8.")
        if len(line) > MOST_CHARACTERS:
            raise UserError(
                f"Line {number} of the text has over {MOST_CHARACTERS:,} characters. Break it up."
            )
