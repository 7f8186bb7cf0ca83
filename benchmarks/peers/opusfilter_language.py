"""OpusFilter's fastText filter, with our rule for which lines are foreign."""

from typing import Any

from opusfilter.lid import FastTextFilter


class ForeignFilter(FastTextFilter):  # type: ignore[misc]
    def __init__(self, fewest_bytes: int, least_confidence: float, **options: Any) -> None:
        super().__init__(**options)
        self._fewest_bytes, self._least_confidence = fewest_bytes, least_confidence

    def confidence(self, sentence: str, lan: str) -> float:
        if len(sentence.encode()) < self._fewest_bytes:
            return 1
        (labels,), _ = self.fasttext_model.predict([sentence], threshold=self._least_confidence)
        return float(not labels or labels[0] == f"__label__{lan}")
