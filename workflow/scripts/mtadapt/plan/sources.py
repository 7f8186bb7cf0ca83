"""Planning how text comes in: files, downloads, import and sections."""

import re
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from mtadapt.corpora.headings import heading_key
from mtadapt.errors import UserError
from mtadapt.plan.layers import Layers, read_yaml
from mtadapt.plan.schema.corpora import Corpus, File, Remote
from mtadapt.store.artefacts import Artefact, RawFile, Store, StoredFile

_ONE_FILE_FORMATS = ("tmx", "tsv")
_COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst", ".zip")
# Read as plain text, these would import their markup without a word.
_NOT_READ = (".csv", ".json", ".jsonl", ".xlsx", ".xml", ".xlf", ".xliff", ".sgm", ".tar", ".tgz")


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
        locations = _locations(corpus, where)
        file_format = corpus.format or _format_by_name(locations[0], where)
        expected = 1 if file_format in _ONE_FILE_FORMATS else len(corpus.langs)
        if len(locations) != expected:
            advice = "one file" if expected == 1 else "a file per language, as in `news.{lang}`"
            raise UserError(f"{where}: format '{file_format}' takes {advice}. Or set `format:`.")
        if corpus.columns and file_format != "tsv":
            raise UserError(f"{where}: `columns` is for TSV files. Set `format: tsv`.")
        files = self._checked_files(corpus, locations, where)
        ids = self.file(corpus.ids, f"{where}.ids") if corpus.ids else None
        return self._import(name, corpus, file_format, files, ids)

    def with_sections(self, name: str, imported: Artefact) -> Artefact:
        """Only text that can have headings depends on the heading table."""
        if imported.settings["format"] != "blocks" and not imported.settings.get("split"):
            return imported
        langs = imported.settings["langs"]
        sections: dict[str, str] = {}
        spellings = {}
        for section, by_lang in self._headings.items():
            # Headings often stay in English on the other side.
            headings = [text for lang in {"en", *langs} for text in by_lang.get(lang, [])]
            sections |= dict.fromkeys(map(heading_key, headings), section)
            spellings[section] = {lang: by_lang[lang][0] for lang in langs if lang in by_lang}
        sections |= {heading_key(text): section for text, section in self._own_headings.items()}
        settings = {"sections": dict(sorted(sections.items())), "spellings": spellings}
        return self._store.add("section", name, settings, {"corpus": [imported]})

    def _checked_files(
        self, corpus: Corpus, locations: list[str], where: str
    ) -> list[RawFile | StoredFile]:
        checksums: list[str | None] = [None] * len(locations)
        if isinstance(corpus.sha256, dict):
            checksums = [corpus.sha256[lang] for lang in corpus.langs]
        elif corpus.sha256:
            checksums = [corpus.sha256]
        if len(checksums) != len(locations):
            raise UserError(f"{where}.sha256: give one checksum per file, as `path` or `url` does.")
        files = []
        for location, checksum in zip(locations, checksums, strict=True):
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
        if file_format in _ONE_FILE_FORMATS:
            return self._import(name, corpus, file_format, [sample.file(f"sample.{file_format}")])
        files: list[RawFile | StoredFile] = [sample.file(f"sample.{x}") for x in corpus.langs]
        return self._import(name, corpus, file_format, files, sample.file("sample.ids"))

    def _import(
        self,
        name: str,
        corpus: Corpus,
        file_format: str,
        files: list[RawFile | StoredFile],
        ids: RawFile | StoredFile | None = None,
    ) -> Artefact:
        options = ("encoding", "columns", "header", "id_pattern", "strip", "split", "tokenised")
        settings = {
            "format": file_format,
            "langs": corpus.langs,
            "section": corpus.section or ("ABS" if file_format == "blocks" else "US"),
            "quoted": corpus.quoted,
            **{option: getattr(corpus, option) or None for option in options},
        }
        return self._store.add(
            "import", name, settings, {"text": files, "ids": [ids] if ids else []}
        )


def _locations(corpus: Corpus, where: str) -> list[str]:
    stated = corpus.path or corpus.url or ""
    if isinstance(stated, dict):
        locations = [stated[lang] for lang in corpus.langs]
        if len(set(locations)) < len(locations):
            raise UserError(f"{where}: both languages name the same file. Give each its own.")
        return locations
    if "{lang}" in stated:
        return [stated.replace("{lang}", lang) for lang in corpus.langs]
    return [stated]


def _format_by_name(location: str, where: str) -> str:
    suffixes = [s for s in PurePosixPath(location.lower()).suffixes if s not in _COMPRESSIONS]
    suffix = suffixes[-1] if suffixes else ""
    if suffix in _NOT_READ:
        raise UserError(
            f"{where}: {location} is in no format that can be read. Convert it to plain text, TSV "
            "or TMX, or set `format:` if its name misleads."
        )
    return suffix[1:] if suffix[1:] in _ONE_FILE_FORMATS else "plain"
