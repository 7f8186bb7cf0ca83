"""Language identifiers, which say how likely a text is to be in each language."""

from typing import Protocol

LEAST_PROBABILITY = 1e-4


class Identifier(Protocol):
    name: str
    langs: list[str]

    def likeliest(self, texts: list[str]) -> list[str]:
        """Name each text's language, if any. This is the quick call, made for every line."""

    def probabilities(self, text: str) -> dict[str, float]:
        """Give the probability of each language that reaches `LEAST_PROBABILITY`."""


class LangidIdentifier:
    """py3langid, whose model is installed with it."""

    name = "py3langid"

    def __init__(self) -> None:
        # It is slow to import, and most translators never ask it.
        from py3langid import langid  # noqa: PLC0415

        self._model = langid.LanguageIdentifier.from_model_file(langid.MODEL_FILE, norm_probs=True)
        self.langs: list[str] = self._model.labels

    def likeliest(self, texts: list[str]) -> list[str]:
        return [self._model.classify(text)[0] for text in texts]

    def probabilities(self, text: str) -> dict[str, float]:
        return {lang: value for lang, value in self._model.rank(text) if value >= LEAST_PROBABILITY}
