"""Finding damage from a file's own structure, where no checksum is known.

The file names are those that the first release wrote, so they must not follow today's.
"""

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from mtadapt.store.files import Json

_BESIDE_MANIFEST = {
    "translation.json": "translation.txt",
    "table.json": "table.tsv",
    "mixture.json": "examples.npy",
    "neighbours.json": "neighbours.npy",
    "report.json": "report.html",
    "audit.json": "audit.html",
}


def is_whole_checkpoint(path: Path, thorough: bool = True) -> bool:
    """torch's files are zip archives, which end in their index and have a CRC of each part."""
    try:
        with path.open("rb") as file:
            if not b"PK".startswith(file.read(2)):
                return True
            with zipfile.ZipFile(file) as archive:
                return not (thorough and archive.testzip())
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError):
        return False


def malformed(manifest: Path, result: Json, finished_ns: int, thorough: bool) -> Iterator[Path]:
    """In a folder of the first release. Unless `thorough`, only a file that is newer is read."""

    def is_suspect(path: Path) -> bool:
        return thorough or path.stat().st_mtime_ns > finished_ns

    def lacks_lines(path: Path) -> bool:
        return not path.exists() or (is_suspect(path) and _count_lines(path) != result["lines"])

    folder = manifest.parent
    name = _BESIDE_MANIFEST.get(manifest.name)
    if name and not (folder / name).exists():
        yield folder / name
    elif manifest.name == "translation.json":
        yield from filter(lacks_lines, [folder / "translation.txt"])
    elif manifest.name == "corpus.json":
        names = ["lines.tsv", *(f"text.{lang}" for lang in result["langs"])]
        yield from filter(lacks_lines, (folder / name for name in names))
    elif manifest.name == "encoded.json":
        for name, dtype in result["arrays"].items():
            path = folder / name
            if not path.exists() or (
                is_suspect(path) and _lacks_items(path, dtype, result["lines"])
            ):
                yield path
    elif manifest.name == "bundle.json":
        path = folder / "model.pt"
        if not path.exists() or not is_whole_checkpoint(path, is_suspect(path)):
            yield path


def _count_lines(path: Path) -> int:
    with path.open("rb") as file:
        return sum(line.endswith(b"\n") for line in file)


def _lacks_items(path: Path, dtype: str, lines: int) -> bool:
    kind, _, lang = path.name.partition(".")
    items = lines
    if kind == "ids":
        lengths = path.with_name(f"lengths.{lang}")
        if not lengths.exists() or _lacks_items(lengths, "<i4", lines):
            return False
        items = sum(memoryview(lengths.read_bytes()).cast("i"))
    return path.stat().st_size != items * (int(dtype[-1]) if dtype[-1].isdigit() else 1)
