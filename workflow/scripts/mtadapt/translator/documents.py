"""Translating whole documents with a system of a project, or with an exported one."""

from os import PathLike
from pathlib import Path
from typing import Self, get_args

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.headings import heading_key
from mtadapt.corpora.limits import MOST_CHARACTERS
from mtadapt.corpora.text import one_line
from mtadapt.encoding.tags import SECTIONS, Tagging
from mtadapt.errors import UserError, unknown
from mtadapt.nmt.settings import Search
from mtadapt.store.files import Json, read_manifest
from mtadapt.translator.bundle import open_translator
from mtadapt.translator.export import DESCRIPTION
from mtadapt.translator.layout import Cutter, Layout, Span, unwrapped, wrapped_like


class DocumentTranslator:
    def __init__(self, description: Json, base: Path, threads: int = 1, gpus: int = 0) -> None:
        """The folders that `description` names start from `base`."""
        self._description = description
        self.langs: tuple[str, str] = tuple(description["langs"])
        bundles = [base / folder for folder in description["models"]]
        self._translator = open_translator(
            bundles, Search(**description["search"]), threads, gpus, description.get("fast_path")
        )
        self._lookup = None
        if priming := description["priming"]:
            from mtadapt.translator.lookup import Lookup  # noqa: PLC0415

            self._lookup = Lookup(priming, base, self.langs, self._translator.vocabulary, threads)

    @classmethod
    def from_export(cls, folder: str | PathLike[str], threads: int = 1, gpus: int = 0) -> Self:
        if not (path := Path(folder, DESCRIPTION)).exists():
            raise UserError(f"There is no {path}. Name a folder that `mtadapt export` wrote.")
        return cls(read_manifest(path), Path(folder).resolve(), threads, gpus)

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
        cutter = Cutter(self.langs, self._description["headings"], self._description["section"])
        parts = list(cutter.cut(running, layout))
        answers = iter(self._answers([part for part in parts if isinstance(part, Span)], section))
        joined = "".join(next(answers) if isinstance(part, Span) else part for part in parts)
        return wrapped_like(text, joined) if layout == "wrapped" else joined

    def _answers(self, spans: list[Span], section: str | None) -> list[str]:
        headings = self._description["headings"]
        segments = [
            Segment((one_line(text),), 0, section=own, heading=heading_key(text) in headings)
            for text, own in spans
        ]
        primes = self._lookup.primes(segments) if self._lookup and segments else None
        tagging = Tagging(**self._description["tagging"])
        stream = self._translator.translate_segments(segments, tagging, section, primes)
        return [answer.text for _, answer in stream]


def _check(text: str) -> None:
    for number, line in enumerate(text.split("\n"), 1):
        if "\0" in line:
            raise UserError(f"Line {number} of the text holds U+0000. Save it as UTF-8.")
        if len(line) > MOST_CHARACTERS:
            raise UserError(
                f"Line {number} of the text has over {MOST_CHARACTERS:,} characters. Break it up."
            )
