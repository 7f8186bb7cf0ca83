"""Planning how text comes in: files, downloads, import and sections."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from mtadapt.corpora.formats.names import A_FILE_PER_LANGUAGE, OF_ABSTRACTS
from mtadapt.corpora.headings import heading_key
from mtadapt.errors import UserError
from mtadapt.plan import locations
from mtadapt.plan.layers import Layers
from mtadapt.plan.schema.corpora import Corpus, File, Remote
from mtadapt.plan.yaml_files import read_yaml
from mtadapt.store.artefacts import Artefact, RawFile, Store, StoredFile
from mtadapt.store.files import Json

_READING_KEYS = (
    *("encoding", "columns", "header", "id_pattern", "strip", "tokenised"),
    *("delimiter", "quote", "sheet", "skip_bad_rows", "translator"),
)


class SourcePlanner:
    def __init__(self, layers: Layers, store: Store) -> None:
        self._store = store
        self._mirror = layers.user.mirror and str(Path(layers.user.mirror).expanduser())
        self._own_headings = layers.user.headings
        self._headings = read_yaml(layers.folder / "common" / "headings.yaml")

    def file(self, file: File, where: str) -> RawFile | StoredFile:
        if isinstance(file, Remote):
            name = PurePosixPath(unquote(urlsplit(file.url).path)).name
            identity = {"sha256": file.sha256} if file.sha256 else {"url": file.url}
            download = self._store.add(
                "download",
                re.sub(r"[^A-Za-z0-9_]", "_", name)[:80],
                {"file": name, **identity},
                url=file.url,
                mirror=self._mirror,
            )
            return download.file(name)
        path = Path(file).expanduser()
        if not path.is_file():
            raise UserError(
                f"{where}: there is no file {path}. "
                f"Correct the path, which starts from {Path.cwd()}."
            )
        try:
            return self._store.raw_file(path)
        except OSError as error:
            raise UserError(f"{where}: {error}") from error

    def imported(self, name: str, corpus: Corpus) -> Artefact:
        where = f"corpora.{name}"
        if corpus.synthetic:
            return self._import_synthetic(name, corpus)
        file_format, parts = locations.format_of(corpus, where), locations.parts(corpus, where)
        if corpus.sha256 and len(parts) > 1:
            raise UserError(f"{where}.sha256: a pattern's files cannot share a checksum.")
        inputs = {"text": [f for part in parts for f in self._checked_files(corpus, part, where)]}
        for role in ("ids", "alignment"):
            if file := getattr(corpus, role):
                inputs[role] = [self.file(file, f"{where}.{role}")]
        settings = _reading(corpus, file_format)
        if len(parts) > 1:
            settings["parts"] = len(parts)
            settings["file_names"] = corpus.id_pattern and [Path(part[0]).name for part in parts]
        return self._store.add("import", name, settings, inputs)

    def spellings(self, section: str, lang: str) -> list[str]:
        """The headings that open a section. The user's own have no language."""
        own = [text for text, opened in self._own_headings.items() if opened == section]
        moved = set(map(heading_key, self._own_headings))
        known = self._headings.get(section, {}).get(lang, [])
        return [*(text for text in known if heading_key(text) not in moved), *own]

    def sections_by_heading(self, langs: Sequence[str]) -> dict[str, str]:
        sections: dict[str, str] = {}
        for section, by_lang in self._headings.items():
            # Headings often stay in English on the other side.
            headings = [text for lang in {"en", *langs} for text in by_lang.get(lang, [])]
            sections |= dict.fromkeys(map(heading_key, headings), section)
        sections |= {heading_key(text): section for text, section in self._own_headings.items()}
        return dict(sorted(sections.items()))

    def with_sections(self, name: str, imported: Artefact) -> Artefact:
        """Only text that can have headings depends on the heading table."""
        reading = imported.settings
        has_labels = reading.get("inline_headings") or "section" in reading.get("columns", {})
        if not (reading["format"] in OF_ABSTRACTS or reading.get("split") or has_labels):
            return imported
        langs = imported.settings["langs"]
        spellings = {
            section: {lang: by_lang[lang][0] for lang in langs if lang in by_lang}
            for section, by_lang in self._headings.items()
        }
        settings: Json = {"sections": self.sections_by_heading(langs), "spellings": spellings}
        settings["default"] = reading["section"] if has_labels else None
        return self._store.add("section", name, settings, {"corpus": [imported]})

    def _checked_files(
        self, corpus: Corpus, part: tuple[str, ...], where: str
    ) -> list[RawFile | StoredFile]:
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

    def _import_synthetic(self, name: str, corpus: Corpus) -> Artefact:
        assert corpus.synthetic
        file_format = corpus.format or "plain"
        recipe = {**corpus.synthetic.model_dump(), "format": file_format, "langs": corpus.langs}
        sample = self._store.add("synthesise", name, recipe)
        inputs = {"text": [sample.file(f"sample.{file_format}")]}
        if file_format in A_FILE_PER_LANGUAGE:
            texts = [sample.file(f"sample.{lang}") for lang in corpus.langs]
            inputs = {"text": texts, "ids": [sample.file("sample.ids")]}
        return self._store.add("import", name, _reading(corpus, file_format), inputs)


def _reading(corpus: Corpus, file_format: str) -> Json:
    """The settings of a `Source`."""
    inline_headings = corpus.inline_headings
    if inline_headings is None:
        inline_headings = file_format in ("bioc", "wmt_biomedical")
    is_of_abstracts = file_format in OF_ABSTRACTS or corpus.passages
    where = {
        str(column): [values] if isinstance(values, str) else values
        for column, values in (corpus.where or {}).items()
    }
    off_if_empty = {
        **{key: getattr(corpus, key) for key in _READING_KEYS},
        "member": locations.members(corpus),
        "where": where,
        "passages": [passage.model_dump() for passage in corpus.passages],
        "split": corpus.split or bool(corpus.passages),
        "inline_headings": inline_headings,
    }
    return {
        "format": file_format,
        "langs": corpus.langs,
        "section": corpus.section or ("ABS" if is_of_abstracts else "US"),
        "quoted": corpus.quoted,
        **{key: value or None for key, value in off_if_empty.items()},
    }
