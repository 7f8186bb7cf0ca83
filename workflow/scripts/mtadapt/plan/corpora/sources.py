"""Planning how text comes in: files, downloads, import and sections."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from mtadapt.config import locations
from mtadapt.config.schema.corpora import CorpusRecipe, Location, Remote
from mtadapt.config.yaml_files import read_yaml
from mtadapt.corpora.formats.names import A_FILE_PER_LANGUAGE, OF_ABSTRACTS, OF_DOCUMENTS
from mtadapt.corpora.formats.options import ReadingOptions
from mtadapt.corpora.reading.headings import heading_key
from mtadapt.errors import UserError
from mtadapt.languages import among
from mtadapt.own_code import digest_of
from mtadapt.plan.planner import Planner
from mtadapt.stages.aligning import JoinAlignedSpec
from mtadapt.stages.kinds import CorpusInput
from mtadapt.stages.sources import DownloadSpec, ImportCorpusSpec, MarkSectionsSpec, SynthesiseSpec
from mtadapt.store.artefacts import Artefact, File, RawFile
from mtadapt.store.files import Json


@dataclass
class SourcePlanner(Planner):
    in_module: bool
    """Whether another workflow's rules may yet make a file that is missing."""
    missing: dict[Path, UserError] = field(default_factory=dict)
    """The files that such a rule must make, with what to say if none does."""
    _digest_of: Callable[[str], str] = field(default_factory=lambda: cache(digest_of))

    @cached_property
    def _headings(self) -> dict[str, dict[str, list[str]]]:
        """By section and language."""
        return dict(read_yaml(self.layers.folder / "common" / "headings.yaml"))

    def code(self, function: str, where: str) -> str:
        """The digest of a user's own function."""
        try:
            return self._digest_of(function)
        except UserError as error:
            raise UserError(f"{where}: {error}") from None

    def file(self, location: Location, where: str) -> File:
        """Plan a download, or take the digest of a user's file."""
        if isinstance(location, Remote):
            name = _file_name(location.url)
            others = [] if location.sha256 else sorted(self.catalogue.addresses - {location.url})
            spec = DownloadSpec(
                file=name,
                sha256=location.sha256,
                unchecked_url=None if location.sha256 else location.url,
                url=location.url,
                mirror=self.config.mirror,
                rivals=[other for other in others if _file_name(other) == name],
            )
            return self.add(re.sub(r"[^A-Za-z0-9_]", "_", name)[:80], spec).file(name)
        path = Path(location).expanduser()
        if not path.is_file():
            self.missing[path] = UserError(
                f"{where}: there is no file {path}. "
                f"Correct the path, which starts from {Path.cwd()}."
            )
            if self.in_module:
                return RawFile(path, f"not yet made: {path}")
            raise self.missing[path]
        try:
            return self.store.raw_file(path)
        except OSError as error:
            raise UserError(f"{where}: {error}") from error

    def imported(self, name: str, corpus: CorpusRecipe) -> Artefact[ImportCorpusSpec]:
        where = f"corpora.{name}"
        if corpus.synthetic:
            return self._import_synthetic(name, corpus)
        file_format, parts = locations.format_of(corpus, where), locations.parts(corpus, where)
        has_parts = len(parts) > 1
        if corpus.sha256 and has_parts:
            raise UserError(f"{where}.sha256: a pattern's files cannot share a checksum.")
        spec = ImportCorpusSpec(
            text=[file for part in parts for file in self._checked_files(corpus, part, where)],
            ids=self.file(corpus.ids, f"{where}.ids") if corpus.ids else None,
            alignment=self.file(corpus.alignment, f"{where}.alignment")
            if corpus.alignment
            else None,
            parts=len(parts) if has_parts else None,
            file_names=_file_names(corpus, parts),
            **_reading(corpus, file_format),
        )
        return self.add(name, spec)

    def spellings(self, section: str, lang: str) -> list[str]:
        """The headings that open a section. The user's own have no language."""
        users = [text for text, opened in self.layers.user.headings.items() if opened == section]
        moved = set(map(heading_key, self.layers.user.headings))
        known = _in_language(self._headings.get(section, {}), lang)
        return [*(text for text in known if heading_key(text) not in moved), *users]

    def sections_by_heading(self, langs: Sequence[str]) -> dict[str, str]:
        sections: dict[str, str] = {}
        for section, by_lang in self._headings.items():
            # Headings often stay in English on the other side.
            headings = [text for lang in {"en", *langs} for text in _in_language(by_lang, lang)]
            sections |= dict.fromkeys(map(heading_key, headings), section)
        sections |= {
            heading_key(text): section for text, section in self.layers.user.headings.items()
        }
        return dict(sorted(sections.items()))

    def with_sections(self, name: str, imported: CorpusInput) -> CorpusInput:
        """Only text that can have headings depends on the heading table."""
        read = imported.spec.corpus if isinstance(imported.spec, JoinAlignedSpec) else imported
        reading = read.spec
        if not isinstance(reading, ImportCorpusSpec):
            return imported
        has_labels = reading.inline_headings or "section" in (reading.columns or {})
        if not (reading.format in OF_ABSTRACTS or reading.split or has_labels):
            return imported
        spec = MarkSectionsSpec(
            corpus=imported,
            sections=self.sections_by_heading(reading.langs),
            spellings={
                section: _first_headings(by_lang, reading.langs)
                for section, by_lang in self._headings.items()
            },
            default=reading.section if has_labels else None,
        )
        return self.add(name, spec)

    def _checked_files(self, corpus: CorpusRecipe, part: tuple[str, ...], where: str) -> list[File]:
        checksums: list[str | None] = [None] * len(part)
        if isinstance(corpus.sha256, dict):
            checksums = [corpus.sha256[lang] for lang in corpus.langs]
        elif corpus.sha256:
            checksums = [corpus.sha256]
        if len(checksums) != len(part):
            raise UserError(f"{where}.sha256: give one checksum per file, as `path` or `url` does.")
        files = []
        for location, checksum in zip(part, checksums, strict=True):
            source = Remote(url=location, sha256=checksum) if corpus.url else location
            file = self.file(source, f"{where}.path")
            if isinstance(file, RawFile) and checksum not in (None, file.key):
                raise UserError(
                    f"{where}.sha256: {location} has the checksum {file.key}, not {checksum}. "
                    "Fetch the file again, or correct the key."
                )
            files.append(file)
        return files

    def _import_synthetic(self, name: str, corpus: CorpusRecipe) -> Artefact[ImportCorpusSpec]:
        assert corpus.synthetic
        file_format = corpus.format or "plain"
        spec = SynthesiseSpec(format=file_format, langs=corpus.langs, **dict(corpus.synthetic))
        sample, has_sides = self.add(name, spec), file_format in A_FILE_PER_LANGUAGE
        text = [
            sample.file(f"sample.{end}") for end in (corpus.langs if has_sides else [file_format])
        ]
        ids = sample.file("sample.ids") if has_sides else None
        return self.add(name, ImportCorpusSpec(text=text, ids=ids, **_reading(corpus, file_format)))


def _in_language(headings: dict[str, list[str]], lang: str) -> list[str]:
    """`fr_CA` has the headings of `fr`."""
    return headings.get(among(lang, headings) or "", [])


def _first_headings(headings: dict[str, list[str]], langs: Sequence[str]) -> dict[str, str]:
    by_lang = {lang: _in_language(headings, lang) for lang in langs}
    return {lang: texts[0] for lang, texts in by_lang.items() if texts}


def _file_name(url: str) -> str:
    return PurePosixPath(unquote(urlsplit(url).path)).name


def _file_names(corpus: CorpusRecipe, parts: list[tuple[str, ...]]) -> list[str] | None:
    """Only where they name documents, as they are part of the key."""
    paths = [Path(part[0]) for part in parts]
    if corpus.id_pattern:
        return [path.name for path in paths] if len(paths) > 1 or corpus.align else None
    if not corpus.align:
        return None
    folder = os.path.commonpath([path.parent for path in paths])
    return [str(path.relative_to(folder)) for path in paths]


def _reading(corpus: CorpusRecipe, file_format: str) -> Json:
    """The recipe's own options, with those that its format implies."""
    has_labels = file_format in ("bioc", "wmt_biomedical") or corpus.align
    is_running_text = file_format == "docx" or (corpus.align and file_format not in OF_DOCUMENTS)
    is_of_abstracts = file_format in OF_ABSTRACTS or corpus.passages
    options = {*ReadingOptions.model_fields, "tokenised", "leave_out", "revision"}
    return corpus.model_dump(include=options) | {
        "format": file_format,
        # Stating the default changes no key.
        "encoding": None if corpus.encoding == "utf-8" else corpus.encoding,
        "section": corpus.section or ("ABS" if is_of_abstracts else "US"),
        "member": locations.members(corpus),
        "where": {
            str(column): [values] if isinstance(values, str) else values
            for column, values in (corpus.where or {}).items()
        },
        "split": corpus.split or bool(corpus.passages) or is_running_text,
        "inline_headings": has_labels if corpus.inline_headings is None else corpus.inline_headings,
    }
