"""Language identification with fastText."""

import logging
import tempfile
from collections.abc import Sequence
from itertools import compress, islice
from pathlib import Path
from random import Random

import fasttext

from mtadapt.corpora.corpus import Corpus
from mtadapt.errors import UserError
from mtadapt.languages import among, are_alike
from mtadapt.store.files import atomic_path, write_lines

log = logging.getLogger(__name__)

# lid.176 takes short French lines, such as "Conclusion", for English.
FEWEST_BYTES_JUDGED = 30
LEAST_CONFIDENCE = 0.5
LINES_LEARNT_PER_SIDE = 20_000
_LABEL = "__label__"


class LanguageIdentifier:
    def __init__(self, model: Path, langs: Sequence[str]) -> None:
        try:
            self._model = fasttext.load_model(str(model))
        except ValueError as error:
            raise UserError(f"{model} is not a fastText model. Check `language_ids:`.") from error
        codes = [label.removeprefix(_LABEL) for label in self._model.get_labels()]
        self._known = {lang for lang in langs if among(lang, codes)}
        for lang in sorted(set(langs) - self._known):
            log.warning(f"{model.name} does not know '{lang}', so that side is not checked")

    def are_foreign(self, texts: Sequence[str], lang: str) -> list[bool]:
        """Tell which texts are confidently in another language."""
        if lang not in self._known:
            return [False] * len(texts)
        judged = [is_judged(text) for text in texts]
        verdicts = iter(self._guessed_foreign(list(compress(texts, judged)), lang))
        return [
            has_guess and next(verdicts) and not self._passes_in_lower_case(text, lang)
            for text, has_guess in zip(texts, judged, strict=True)
        ]

    def _guessed_foreign(self, texts: list[str], lang: str) -> list[bool]:
        guesses, _ = self._model.predict(texts, threshold=LEAST_CONFIDENCE)
        return [bool(own) and not are_alike(own[0].removeprefix(_LABEL), lang) for own in guesses]

    def _passes_in_lower_case(self, text: str, lang: str) -> bool:
        """lid.176 takes most text in capitals for English."""
        is_in_capitals = sum(map(str.isupper, text)) > sum(map(str.islower, text))
        return is_in_capitals and not self._guessed_foreign([text.lower()], lang)[0]


def is_judged(text: str) -> bool:
    return len(text) >= FEWEST_BYTES_JUDGED or len(text.encode()) >= FEWEST_BYTES_JUDGED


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
