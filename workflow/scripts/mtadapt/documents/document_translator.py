"""Translating whole documents with a system of a project, or with an exported one."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from os import PathLike
from pathlib import Path
from textwrap import shorten
from typing import NamedTuple, get_args

from mtadapt.corpora.corpus import Corpus
from mtadapt.device import Device
from mtadapt.documents.formats import names
from mtadapt.documents.layout import Cutter, Layout, unwrapped, wrapped_like
from mtadapt.documents.passages import Cut, sentences_among, translate_passages
from mtadapt.documents.sentences import sentences_in
from mtadapt.encoding.tags import SECTIONS
from mtadapt.errors import UserError, unknown
from mtadapt.formats.text import require_lines
from mtadapt.translator.bilingual_files import read_entries
from mtadapt.translator.description import Description
from mtadapt.translator.flags import Flag
from mtadapt.translator.markup.inline import Passage, Pieces, written
from mtadapt.translator.memory import Memory
from mtadapt.translator.opening import open_translator
from mtadapt.translator.priming import Primer
from mtadapt.translator.sentence_translator import SentenceTranslator, TranslateSentences
from mtadapt.translator.spelling import warning_of_losses
from mtadapt.translator.terms.glossary import Glossary

log = logging.getLogger(__name__)

File = str | PathLike[str]


class Translation(NamedTuple):
    content: bytes
    """The document, in the format that it came in."""
    flags: list[Flag]
    """What a reviewer must check."""
    sentences: int
    from_memory: int
    """How many of them were exact matches."""


class DocumentTranslator:
    """Translates text and files with one system, and any glossary and translation memory."""

    def __init__(
        self,
        description: Description,
        base: Path,
        device: Device,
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
            bundles, decoding, replace(device, fast_path=description.fast_path), tries_again=True
        )
        stored = (Corpus(base / folder).segments(self.langs) for folder in description.memory)
        pairs = (segment.texts for segment in chain.from_iterable(stored))
        self._memory = Memory(chain(pairs, (entry[:2] for entry in entries)))
        primer = Primer(description, base, translator.framing, device, entries)
        model = SentenceTranslator(translator, description.tagging, terms, self._memory, primer)
        self.translate_sentences: TranslateSentences = model.translate
        """A server puts its own function here, to batch the sentences of many requests."""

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
    ) -> Translation:
        """Translate a file's content into a file of its kind, which `name` or `format` tells.

        `layout` and `placeholders` are for plain text.
        """
        if section and section not in SECTIONS:
            raise UserError(unknown("section", section, SECTIONS))
        headings, usual = self._description.headings, section or self._description.section
        cutter = Cutter(self.langs, headings, usual, bool(section), self._memory)
        job = _Job(name, cutter, self.translate_sentences, most_sentences)
        document, format_ = names.Document(content, name, self.langs), names.format_of(name, format)
        if format_ == "text":
            text = document.text().removeprefix("\ufeff")
            translation = job.plain(text, layout, placeholders).encode()
        elif len(content) > names.MOST_BYTES:
            raise names.too_large(name)
        else:
            translation = names.translator_of(format_)(document, job.passages)
        return Translation(translation, job.flags, job.sentences, job.from_memory)


def warn_of_lost_characters(flags: Sequence[Flag]) -> None:
    lost = {
        f'"{shorten(flag.source, 50, placeholder="…")}"': flag.detail
        for flag in flags
        if flag.kind == "character"
    }
    if lost:
        log.warning(warning_of_losses(lost))


class _Job:
    """The translation of one document."""

    def __init__(
        self, name: str, cutter: Cutter, translate: TranslateSentences, most_sentences: int | None
    ) -> None:
        self._name, self._cutter, self._translate = name, cutter, translate
        self._most_sentences = most_sentences
        self.flags: list[Flag] = []
        self.sentences = self.from_memory = 0

    def plain(self, text: str, layout: Layout, placeholders: bool) -> str:
        """A heading's section runs to the next heading, or to two blank lines."""
        if layout not in get_args(Layout):
            raise UserError(unknown("layout", layout, get_args(Layout)))
        running = unwrapped(text) if layout == "wrapped" else text
        require_lines(running, self._name)
        cut, blank_lines = [], 0
        for number, line in enumerate(running.split("\n"), 1):
            blank_lines = 0 if line.strip() else blank_lines + 1
            if blank_lines > 1:
                self._cutter.section = self._cutter.usual_section
            cut.append(self._cut(Passage([line], f"line {number}"), placeholders))
        joined = "\n".join(map(written, self._translated(cut)))
        return wrapped_like(text, joined) if layout == "wrapped" else joined

    def passages(self, passages: Sequence[Passage]) -> list[Pieces]:
        return self._translated(list(map(self._cut, passages)))

    def _cut(self, passage: Passage, placeholders: bool = True) -> Cut:
        try:
            return list(sentences_in(passage, self._cutter, placeholders))
        except UserError as error:
            raise UserError(f"{self._name}, {error}") from None

    def _translated(self, cut: Sequence[Cut]) -> list[Pieces]:
        self.sentences += len(sentences_among(cut))
        if self._most_sentences and self.sentences > self._most_sentences:
            raise UserError(f"The document has over {self._most_sentences:,} sentences. Split it.")
        passages = translate_passages(cut, self._translate)
        for passage in passages:
            self.flags += passage.flags()
            self.from_memory += len(passage.sentences) - len(passage.answers)
        return [passage.pieces() for passage in passages]
