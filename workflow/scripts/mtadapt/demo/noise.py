"""The faults of real corpora, for the filters to find."""

from collections.abc import Sequence
from random import Random

from mtadapt.demo.grammar import Document, Phrase

REPEATS_IN_OVER_LONG_LINE = 40


def add_noise(documents: Sequence[Document], langs: Sequence[str], share: float, seed: int) -> None:
    random = Random(seed)
    for document in documents:
        for block in document.blocks:
            for sentence in list(block.sentences):
                if random.random() < share:
                    block.sentences.append(_spoil(sentence, langs[-1], random))


def _spoil(sentence: Phrase, lang: str, random: Random) -> Phrase:
    other = random.choice([other for other in sentence if other not in (lang, "zh")])
    duplicate = sentence
    wrong_language = {**sentence, lang: sentence[other]}
    cut_short = {**sentence, lang: sentence[lang].split()[0][:2]}
    over_long = {
        key: " ".join([text] * REPEATS_IN_OVER_LONG_LINE) for key, text in sentence.items()
    }
    return random.choice([duplicate, wrong_language, cut_short, over_long])
