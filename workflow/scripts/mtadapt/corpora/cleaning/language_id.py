"""Language identifiers, which say how likely a text is to be in each language."""

import tempfile
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import Protocol

from py3langid import langid

from mtadapt.corpora.corpus import Corpus
from mtadapt.errors import UserError
from mtadapt.store.files import atomic_path, write_lines

LEAST_PROBABILITY = 1e-4
LINES_LEARNT_PER_SIDE = 20_000
_LABEL = "__label__"


class Identifier(Protocol):
    name: str
    langs: list[str]

    def likeliest(self, texts: list[str]) -> list[str]:
        """Name each text's language, if any. This is the quick call, made for every line."""

    def probabilities(self, text: str) -> dict[str, float]:
        """Give the probability of each language that reaches `LEAST_PROBABILITY`."""


class FastTextIdentifier:
    def __init__(self, model: Path) -> None:
        # An export, which checks corrections with py3langid, lacks it.
        import fasttext  # noqa: PLC0415

        try:
            self._model = fasttext.load_model(str(model))
        except ValueError as error:
            raise UserError(f"{model} is not a fastText model. Check `language_ids:`.") from error
        self.name = model.name
        self.langs = [label.removeprefix(_LABEL) for label in self._model.get_labels()]

    def likeliest(self, texts: list[str]) -> list[str]:
        guesses, _ = self._model.predict(texts)
        return [labels[0].removeprefix(_LABEL) if labels else "" for labels in guesses]

    def probabilities(self, text: str) -> dict[str, float]:
        (labels,), (values,) = self._model.predict([text], k=-1, threshold=LEAST_PROBABILITY)
        langs = (label.removeprefix(_LABEL) for label in labels)
        return dict(zip(langs, map(float, values), strict=True))


class LangidIdentifier:
    """py3langid, whose model is installed with it."""

    name = "py3langid"

    def __init__(self) -> None:
        self._model = langid.LanguageIdentifier.from_model_file(langid.MODEL_FILE, norm_probs=True)
        self.langs: list[str] = self._model.labels

    def likeliest(self, texts: list[str]) -> list[str]:
        return [self._model.classify(text)[0] for text in texts]

    def probabilities(self, text: str) -> dict[str, float]:
        return {lang: value for lang, value in self._model.rank(text) if value >= LEAST_PROBABILITY}


def train_identifier(corpora: Sequence[Corpus], destination: Path) -> None:
    import fasttext  # noqa: PLC0415

    examples = [
        f"{_LABEL}{lang} {text}"
        for corpus in corpora
        for lang in corpus.langs
        for text in islice(corpus.side(lang), LINES_LEARNT_PER_SIDE)
    ]
    Random(0).shuffle(examples)
    with tempfile.TemporaryDirectory() as scratch:
        labelled = Path(scratch, "labelled.txt")
        write_lines(labelled, examples)
        # One thread is repeatable, but fastText then leaves most weights uninitialised. A table
        # of over 32 MB comes zeroed from the system, where a smaller one can hold NaNs.
        model = fasttext.train_supervised(
            str(labelled), dim=16, bucket=600_000, minn=2, maxn=3, epoch=2, thread=1, verbose=0
        )
    with atomic_path(destination) as partial:
        model.save_model(str(partial))
