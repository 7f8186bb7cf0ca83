"""What a reader is given."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from mtadapt.corpora.formats.options import ReadingOptions
from mtadapt.corpora.reading.files import Readable, read_lines
from mtadapt.errors import UserError
from mtadapt.languages import among, standard

EXAMPLES_PER_REASON = 20


@dataclass
class LeftOut:
    """What a file holds that is not imported."""

    counts: Counter[str] = field(default_factory=Counter)
    examples: list[list[object]] = field(default_factory=list)
    file: str = ""
    """The one that is being read."""

    def add(self, reason: str, line: int, texts: Sequence[str]) -> None:
        self.counts[reason] += 1
        if self.counts[reason] <= EXAMPLES_PER_REASON:
            self.examples.append([reason, line, " | ".join(texts), self.file])


class Source(ReadingOptions):
    paths: Sequence[Readable]
    """A file per language, or one file that holds them all."""
    ids: Readable | None
    """Document ids, line for line with the first language's file."""
    alignment: Readable | None
    file_name: str = ""
    """Where a corpus has many files, `id_pattern` may find a document's id in this."""
    left_out: LeftOut

    def of(self, paths: Sequence[Readable], **changes: object) -> "Source":
        return self.model_copy(update={"paths": paths, **changes})

    def lines(self, path: Readable) -> Iterator[str]:
        return read_lines(path, self.encoding)

    def unequal_sides(self, counts: list[int], unit: str) -> UserError:
        sizes = " but ".join(
            f"{path} has {count:,} {unit}" for path, count in zip(self.paths, counts, strict=True)
        )
        return UserError(f"{sizes}. The sides must match line for line: realign the files.")

    def language(self, code: str | None) -> str:
        """As the corpus spells it: `en-US`, `EN` and `eng` are all `en`. Empty without a code."""
        return among(code or "", self.langs) or standard(code or "")

    def require_languages(self, seen: set[str]) -> None:
        if missing := [lang for lang in self.langs if lang not in seen]:
            raise UserError(
                f"{self.paths[0]} has no text in '{missing[0]}'; its languages are: "
                f"{', '.join(sorted(filter(None, seen))) or 'none'}. "
                "Correct the corpus's `langs:` or `format:`."
            )
