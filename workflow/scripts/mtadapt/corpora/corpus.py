"""The one corpus format: a text file per language, and a line-aligned sidecar."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import compress, islice
from pathlib import Path
from typing import NamedTuple, Self

from mtadapt.corpora.text import batched
from mtadapt.progress import Progress
from mtadapt.store.files import Json, atomic_text, read_manifest, stored_lines

SIDECAR = "lines.tsv"
LINES_AT_ONCE = 2048

# Starts the id of a document that its file does not name. Such ids mean nothing in other corpora.
UNNAMED = "#"
# Between import and the marking of sections, a section may be headings, each after this mark.
LABEL = "?"


class Segment(NamedTuple):
    texts: tuple[str, ...]
    """One text per language."""
    line: int
    """Where it stood in the first language's original file."""
    document: str = ""
    section: str = "US"
    heading: bool = False

    @property
    def named_document(self) -> str:
        return "" if self.document.startswith(UNNAMED) else self.document


class Batch(NamedTuple):
    """Lines as they are stored, for steps that a `Segment` for each would slow down."""

    sides: list[list[str]]
    sidecar: list[str]

    @classmethod
    def of(cls, segments: Sequence[Segment]) -> Self:
        sides = zip(*(segment.texts for segment in segments), strict=True)
        rows = [f"{s.document}\t{s.section}\t{s.line}\t{s.heading:d}" for s in segments]
        return cls(list(map(list, sides)), rows)

    def segment(self, position: int) -> Segment:
        return _segment(tuple(side[position] for side in self.sides), self.sidecar[position])

    def documents(self) -> list[str]:
        return [row.partition("\t")[0] for row in self.sidecar]

    def sections(self) -> list[str]:
        return [row.split("\t")[1] for row in self.sidecar]

    def headings(self) -> list[bool]:
        return [row[-1] == "1" for row in self.sidecar]

    def where(self, kept: Sequence[bool]) -> "Batch":
        *sides, sidecar = (list(compress(lines, kept)) for lines in (*self.sides, self.sidecar))
        return Batch(sides, sidecar)


class Corpus:
    """A stored corpus."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = read_manifest(folder / "corpus.json")
        self.langs: list[str] = self.manifest["langs"]
        self.lines: int = self.manifest["lines"]

    def side(self, lang: str) -> Iterator[str]:
        return stored_lines(self.folder / text_file(lang))

    def segments(self, langs: Sequence[str] | None = None) -> Iterator[Segment]:
        """Stream the corpus. Sides that are not asked for are not opened."""
        sides = zip(*map(self.side, langs or self.langs), strict=True)
        for texts, row in zip(sides, stored_lines(self.folder / SIDECAR), strict=True):
            yield _segment(texts, row)

    def shard(
        self, langs: Sequence[str], start: int, end: int, size: int
    ) -> Iterator[list[Segment]]:
        """Stream a run of lines in batches of `size`, and log how far the job has got."""
        segments = islice(self.segments(langs), start, end)
        return batched(Progress("lines", end - start).track(segments), size)

    def batches(self, langs: Sequence[str] | None = None) -> Iterator[Batch]:
        names = [*map(text_file, langs or self.langs), SIDECAR]
        files = (batched(stored_lines(self.folder / name), LINES_AT_ONCE) for name in names)
        for *sides, sidecar in zip(*files, strict=True):
            yield Batch(sides, sidecar)


def _segment(texts: tuple[str, ...], row: str) -> Segment:
    document, section, line, heading = row.split("\t")
    return Segment(texts, int(line), document, section, heading == "1")


def text_file(lang: str) -> str:
    return f"text.{lang}"


def write_corpus(folder: Path, langs: Sequence[str], segments: Iterable[Segment]) -> Json:
    """Write the text and sidecar, and return the manifest's content."""
    return write_batches(folder, langs, map(Batch.of, batched(segments, LINES_AT_ONCE)))


def write_batches(folder: Path, langs: Sequence[str], batches: Iterable[Batch]) -> Json:
    progress, headings = Progress("lines written"), 0
    with ExitStack() as stack:
        names = [*map(text_file, langs), SIDECAR]
        files = [stack.enter_context(atomic_text(folder / name)) for name in names]
        for batch in batches:
            for file, lines in zip(files, [*batch.sides, batch.sidecar], strict=True):
                file.write("\n".join([*lines, ""]))
            headings += sum(batch.headings())
            progress.advance(len(batch.sidecar))
    return {"langs": list(langs), "lines": progress.done, "headings": headings}
