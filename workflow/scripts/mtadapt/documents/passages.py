"""Translating passages that have been cut into sentences, and putting them together again."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from mtadapt.corpora.text import batched
from mtadapt.translator.flags import Flag
from mtadapt.translator.markup.inline import Piece, Pieces, Recalled, merged, written
from mtadapt.translator.markup.sentences import Sentence
from mtadapt.translator.markup.superscripts import expanded
from mtadapt.translator.sentence_translator import Translated, TranslateSentences
from mtadapt.translator.translator import LINES_AT_ONCE, Answer

Cut = list[Piece | Sentence]
"""A passage's sentences, and what stays as it is between them."""


class TranslatedPassage(NamedTuple):
    parts: Sequence[Piece | Translated]

    @property
    def sentences(self) -> list[Translated]:
        return [part for part in self.parts if isinstance(part, Translated)]

    @property
    def answers(self) -> list[Answer]:
        """The model's, which leaves out the sentences that came from the memory."""
        return [sentence.answer for sentence in self.sentences if sentence.answer]

    @property
    def lost(self) -> str:
        """The characters that the model could not carry over."""
        return "".join(answer.lost for answer in self.answers)

    @property
    def is_primed(self) -> bool:
        return any(answer.primed for answer in self.answers)

    def pieces(self) -> Pieces:
        runs = (part.pieces if isinstance(part, Translated) else [part] for part in self.parts)
        pieces = merged(expanded(chain.from_iterable(runs)))
        return Recalled(pieces) if self.sentences and not self.answers else pieces

    def text(self) -> str:
        return written(self.pieces())

    def flags(self) -> list[Flag]:
        return [flag for sentence in self.sentences for flag in sentence.check()]


def sentences_among(passages: Sequence[Cut]) -> list[Sentence]:
    return [part for parts in passages for part in parts if isinstance(part, Sentence)]


def translate_passages(
    passages: Sequence[Cut], translate: TranslateSentences
) -> list[TranslatedPassage]:
    """Translate the sentences of all the passages together, and give each passage its part."""
    batches = batched(sentences_among(passages), LINES_AT_ONCE)
    translated = chain.from_iterable(map(translate, batches))
    return [
        TranslatedPassage(
            [next(translated) if isinstance(part, Sentence) else part for part in parts]
        )
        for parts in passages
    ]
