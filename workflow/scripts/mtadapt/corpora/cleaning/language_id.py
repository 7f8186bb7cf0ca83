"""fastText's language identifiers: a user's own, or one that is learnt from the corpora."""

import tempfile
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from random import Random

import fasttext

from mtadapt.corpora.corpus import Corpus
from mtadapt.corpora.identifiers import LEAST_PROBABILITY
from mtadapt.errors import UserError
from mtadapt.store.files import atomic_path, write_lines

LINES_LEARNT_PER_SIDE = 20_000
_LABEL = "__label__"


class FastTextIdentifier:
    def __init__(self, model: Path) -> None:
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


def train_identifier(corpora: Sequence[Corpus], destination: Path) -> None:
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
