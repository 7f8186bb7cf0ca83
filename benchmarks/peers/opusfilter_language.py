"""A filter for OpusFilter, with our rule for which lines are foreign."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from opusfilter import CLEAN_LOW, FilterABC

from mtadapt.corpora.cleaning.language_id import FastTextIdentifier
from mtadapt.corpora.language_filter import LanguageFilter


class ForeignFilter(FilterABC):  # type: ignore[misc]
    score_direction = CLEAN_LOW

    def __init__(self, languages: list[str], model_path: str, **options: Any) -> None:
        super().__init__(**options)
        self._filter = LanguageFilter(FastTextIdentifier(Path(model_path)), languages)

    def score(self, pairs: Iterable[Sequence[str]]) -> Iterator[int]:
        """One pair at a time, as OpusFilter's own fastText filter takes them."""
        for pair in pairs:
            (wrong,) = self._filter.wrong_languages([[text] for text in pair])
            yield len(wrong)

    def accept(self, score: int) -> bool:
        return score == 0
