"""What a reader is given."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from mtadapt.corpora.sources import read_lines
from mtadapt.errors import UserError


@dataclass(frozen=True)
class Source:
    format: str
    langs: list[str]
    paths: list[Path]
    """A file per language, or one file that holds them all."""
    ids: Path | None = None
    """Document ids, line for line with the first language's file."""
    encoding: str | None = None
    columns: dict[str, str | int] = field(default_factory=dict)
    header: bool = False
    quoted: bool | None = None
    id_pattern: str | None = None
    strip: str | None = None
    split: bool = False
    section: str = "US"

    def lines(self, path: Path) -> Iterator[str]:
        return read_lines(path, self.encoding)

    def unequal_sides(self, counts: list[int], unit: str) -> UserError:
        sizes = " but ".join(
            f"{path} has {count:,} {unit}" for path, count in zip(self.paths, counts, strict=True)
        )
        return UserError(f"{sizes}. The sides must match line for line: realign the files.")
