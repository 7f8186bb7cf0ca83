"""Bringing text in."""

from collections.abc import Sequence

from mtadapt.config.schema.corpora import Synthetic
from mtadapt.corpora.formats.options import ReadingOptions
from mtadapt.stages.kinds import CorpusInput, CorpusSpec
from mtadapt.store.artefacts import File
from mtadapt.store.specs import Context, Cost, OffIfEmpty, Spec, Stage, stored_as


class DownloadSpec(Spec):
    stage = Stage("download", "download.json", "corpora.download.download")
    file: str
    sha256: str | None
    unchecked_url: str | None = stored_as("url")
    """Stands in the key for a checksum that is not known."""
    url: Context[str]
    mirror: Context[str | None]
    rivals: Context[Sequence[str]] = ()
    """The config's other addresses with this file name, if no checksum tells them apart."""


class FetchModelSpec(Spec):
    """A pretrained model has either a `name` on the Hub, or the `files` of a folder."""

    stage = Stage("fetch_model", "model.json", "models.fetching.fetch_model")
    name: str | None = None
    revision: str | None = None
    files: Sequence[File] = ()
    file_names: Sequence[str] | None = None
    embeds_sentences: OffIfEmpty[bool] = False
    """Whether it is a sentence-embedding model, and not one for translation."""
    stated: Context[str]
    """What messages call it."""
    card: Context[str | None] = None
    """A folder's README, an edit to which must retrain nothing."""
    mirror: Context[str | None] = None


class SynthesiseSpec(Spec, Synthetic):
    stage = Stage("synthesise", "synthetic.json", "corpora.synthetic.synthesise")
    format: str
    langs: Sequence[str]


class ImportCorpusSpec(ReadingOptions, CorpusSpec):
    stage = Stage("import", "corpus.json", "corpora.importing.import_corpus", version=2)
    # Compressed input grows about fourfold.
    cost = Cost("text", 1000, 0, 60)
    langs: Sequence[str]
    text: Sequence[File]
    ids: File | None = None
    alignment: File | None = None
    parts: int | None = None
    """How many equal groups of `text` are read one after the other, if several."""
    file_names: Sequence[str] | None = None
    member: OffIfEmpty[dict[str, str] | None] = None
    tokenised: OffIfEmpty[bool] = False
    leave_out: OffIfEmpty[Sequence[tuple[int, int]]] = ()
    revision: int | None = None


class MarkSectionsSpec(CorpusSpec):
    stage = Stage("section", "corpus.json", "corpora.importing.mark_sections")
    cost = Cost("corpus")
    corpus: CorpusInput
    sections: dict[str, str]
    """By heading, in its plain form."""
    spellings: dict[str, dict[str, str]]
    """A heading for each section and language."""
    default: str | None
