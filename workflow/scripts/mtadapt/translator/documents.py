"""Translating whole documents with a system of a project, or with an exported one."""

import logging
from os import PathLike
from pathlib import Path
from textwrap import shorten
from typing import Self, get_args

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.limits import MOST_CHARACTERS, only_carriage_returns
from mtadapt.corpora.reading.headings import heading_key
from mtadapt.corpora.text import one_line
from mtadapt.encoding.tags import SECTIONS
from mtadapt.errors import UserError, unknown
from mtadapt.translator.description import Description
from mtadapt.translator.layout import Cutter, Layout, Span, unwrapped, wrapped_like
from mtadapt.translator.opening import open_translator
from mtadapt.translator.spelling import losses_in_words

log = logging.getLogger(__name__)


class DocumentTranslator:
    def __init__(
        self, description: Description, base: Path, threads: int = 1, gpus: int = 0
    ) -> None:
        """The folders that `description` names start from `base`."""
        self._description, self.langs = description, description.langs
        bundles, decoding = (
            [base / folder for folder in description.models],
            description.decode.decoding(),
        )
        self._translator = open_translator(bundles, decoding, threads, gpus, description.fast_path)
        self._primer = None
        if description.priming:
            from mtadapt.translator.priming import Primer  # noqa: PLC0415

            self._primer = Primer(description.priming, base, self._translator.framing, threads)

    @classmethod
    def from_export(cls, folder: str | PathLike[str], threads: int = 1, gpus: int = 0) -> Self:
        return cls(Description.of_export(folder), Path(folder).resolve(), threads, gpus)

    def translate(
        self, text: str, layout: Layout = "paragraphs", section: str | None = None
    ) -> str:
        """`section` is that of all the text, whatever its headings say."""
        if not isinstance(text, str):
            raise TypeError('Give one string. For a list: translate("\\n".join(lines), "lines")')
        if layout not in get_args(Layout):
            raise UserError(unknown("layout", layout, get_args(Layout)))
        if section and section not in SECTIONS:
            raise UserError(unknown("section", section, SECTIONS))
        running = unwrapped(text) if layout == "wrapped" else text
        _check(running)
        cutter = Cutter(self.langs, self._description.headings, self._description.section)
        parts = list(cutter.cut(running, layout))
        answers = iter(self._answers([part for part in parts if isinstance(part, Span)], section))
        joined = "".join(next(answers) if isinstance(part, Span) else part for part in parts)
        return wrapped_like(text, joined) if layout == "wrapped" else joined

    def _answers(self, spans: list[Span], section: str | None) -> list[str]:
        headings = self._description.headings
        segments = [
            Segment((one_line(text),), 0, section=own, heading=heading_key(text) in headings)
            for text, own in spans
        ]
        primes = self._primer.primes(segments) if self._primer and segments else None
        tagging = self._description.tagging
        answers = list(self._translator.translate_segments(segments, tagging, section, primes))
        if lost := {
            f'"{shorten(s.texts[0], 50, placeholder="…")}"': a.lost for s, a in answers if a.lost
        }:
            log.warning(losses_in_words(lost))
        return [answer.text for _, answer in answers]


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
