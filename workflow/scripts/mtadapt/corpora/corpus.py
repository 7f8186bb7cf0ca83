"""The one corpus format: a text file per language, and a line-aligned sidecar."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from mtadapt.progress import Progress
from mtadapt.store.files import Json, atomic_text, read_manifest, stored_lines

SIDECAR = "lines.tsv"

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
            document, section, line, heading = row.split("\t")
            yield Segment(texts, int(line), document, section, heading == "1")


def text_file(lang: str) -> str:
    return f"text.{lang}"


def write_corpus(folder: Path, langs: Sequence[str], segments: Iterable[Segment]) -> Json:
    """Write the text and sidecar, and return the manifest's content."""
    lines = headings = 0
    with ExitStack() as stack:
        sides = [stack.enter_context(atomic_text(folder / text_file(lang))) for lang in langs]
        sidecar = stack.enter_context(atomic_text(folder / SIDECAR))
        for texts, line, document, section, heading in Progress("lines written").track(segments):
            for side, text in zip(sides, texts, strict=True):
                side.write(f"{text}\n")
            sidecar.write(f"{document}\t{section}\t{line}\t{heading:d}\n")
            lines += 1
            headings += heading
    return {"langs": list(langs), "lines": lines, "headings": headings}
