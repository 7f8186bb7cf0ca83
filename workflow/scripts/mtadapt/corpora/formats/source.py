"""What a reader is given."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from mtadapt.corpora.formats.options import ReadingOptions
from mtadapt.corpora.reading.files import Readable, open_bytes, read_lines
from mtadapt.errors import UserError
from mtadapt.formats.xml import Element, streamed
from mtadapt.languages import among, difference, in_full, language_among, standard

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
    is_one_of_several: bool = False
    """Whether a pattern gave the corpus other files too."""
    keeps_lines: bool = False
    """Whether a text keeps its line breaks and margins, as a memory's does."""
    left_out: LeftOut

    def of(self, paths: Sequence[Readable], **changes: object) -> "Source":
        return self.model_copy(update={"paths": paths, **changes})

    def lines(self, path: Readable) -> Iterator[str]:
        return read_lines(path, self.encoding)

    def elements(self, *names: str) -> Iterator[Element]:
        with open_bytes(self.paths[0]) as stream:
            yield from streamed(stream, self.paths[0], *names)

    def unequal_sides(self, counts: list[int], unit: str) -> UserError:
        sizes = " but ".join(
            f"{path} has {count:,} {unit}" for path, count in zip(self.paths, counts, strict=True)
        )
        return UserError(f"{sizes}. The sides must match line for line: realign the files.")

    def language(self, code: str | None) -> str:
        """As the corpus spells it: `en-US`, `EN` and `eng` are all `en`. Empty without a code.

        Another script or region of one of the corpus's languages keeps that, as in `zh_TW`.
        """
        code = code or ""
        if lang := among(code, self.langs):
            return lang
        return in_full(code) if language_among(code, self.langs) else standard(code)

    def other_variety(self, found: Collection[str]) -> str | None:
        """Why to leave out what has one of the languages only in another script or region."""
        for lang in self.langs:
            if lang not in found and (others := self._varieties(lang, found)):
                return f"other_{difference(others[0], lang)}"
        return None

    def require_languages(self, seen: Collection[str]) -> None:
        for lang in self.langs:
            if lang in seen:
                continue
            if others := self._varieties(lang, seen):
                raise UserError(
                    f"{self.paths[0]} has no text in '{lang}', but in another "
                    f"{difference(others[0], lang)}: {', '.join(others)}. To use that text, write "
                    f"{others[0]} for {lang} in the config's langs and direction."
                )
            raise UserError(
                f"{self.paths[0]} has no text in '{lang}'; its languages are: "
                f"{', '.join(sorted(filter(None, seen))) or 'none'}.",
                "Correct the corpus's `langs:` or `format:`.",
            )

    def _varieties(self, lang: str, found: Collection[str]) -> list[str]:
        others = (other for other in found if other not in self.langs)
        return sorted(other for other in others if language_among(other, [lang]))
