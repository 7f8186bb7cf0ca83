"""Translating passages that have been cut into sentences, and putting them together again."""

from collections import deque
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from mtadapt.config.schema.decoding import MOST_SENTENCES_BEFORE
from mtadapt.corpora.text import batched
from mtadapt.translator.flags import Fault, Flag
from mtadapt.translator.markup.inline import Code, Piece, Pieces, Role, as_shown, merged, written
from mtadapt.translator.markup.sentences import Sentence
from mtadapt.translator.markup.superscripts import expanded
from mtadapt.translator.origins import Origin
from mtadapt.translator.sentence_translator import Translated, TranslateSentences
from mtadapt.translator.translator import LINES_AT_ONCE, Answer
from mtadapt.translator.typesetting import set_after_sentence


class Assembled(NamedTuple):
    """A passage's whole translation, and what went wrong in putting it together."""

    pieces: Pieces
    faults: Sequence[Fault] = ()


def joined(parts: Sequence[Pieces]) -> Assembled:
    return Assembled(merged(expanded(chain.from_iterable(parts))))


class Cut(NamedTuple):
    """A passage's sentences with what stays between them, and how to put it together again."""

    parts: Sequence[Piece | Sentence]
    assemble: Callable[[Sequence[Pieces]], Assembled] = joined
    """It is given the pieces of each part in turn, and may be called more than once."""

    @property
    def sentences(self) -> list[Sentence]:
        return [part for part in self.parts if isinstance(part, Sentence)]

    def with_each(self, change: Callable[[Sentence], Sentence]) -> "Cut":
        return self._replace(
            parts=[change(part) if isinstance(part, Sentence) else part for part in self.parts]
        )


class TextSoFar:
    """The last sentences of a document, which a language model can be shown."""

    def __init__(self) -> None:
        self._sentences: deque[str] = deque(maxlen=MOST_SENTENCES_BEFORE)

    def add(self, text: str) -> None:
        self._sentences.append(text)

    def followed_by(self, sentence: Sentence) -> Sentence:
        """Give the sentence those before it, and add it to them."""
        placed = sentence._replace(before=tuple(self._sentences))
        self.add(sentence.spelt(sentence.text))
        return placed


class TranslatedPassage(NamedTuple):
    pieces: Pieces
    sentences: Sequence[Translated]
    faults: Sequence[Fault] = ()
    """Those that belong to no one sentence."""
    is_usable: bool = True
    """If not, it would break its file, and the passage is left as it is."""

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

    @property
    def origin(self) -> Origin:
        if not self.is_usable:
            return "untranslated"
        if len(self.answers) < len(self.sentences):
            return "mixed" if self.answers or self._keeps_a_command else "memory"
        return "primed model" if self.is_primed else "model"

    @property
    def _keeps_a_command(self) -> bool:
        """A command or a synopsis is in no sentence, so no person has seen this one."""
        kept = (p.text for p in self.pieces if isinstance(p, Code) and p.role is Role.BREAK)
        return any(map(str.isalpha, "".join(kept)))

    def text(self) -> str:
        return written(self.pieces)

    def flags(self, place: str, source: str) -> list[Flag]:
        if not self.is_usable:
            return [Flag(place, *fault, source, "") for fault in self.faults]
        translation = as_shown(self.pieces)
        flags = [flag for sentence in self.sentences for flag in sentence.flags]
        return flags + [Flag(place, *fault, source, translation) for fault in self.faults]


def translate_passages(
    cuts: Sequence[Cut], translate: TranslateSentences
) -> list[TranslatedPassage]:
    """Translate the sentences of all the passages together, and give each passage its part."""
    batches = batched((sentence for cut in cuts for sentence in cut.sentences), LINES_AT_ONCE)
    translated = chain.from_iterable(map(translate, batches))
    return [assembled(cut, [next(translated) for _ in cut.sentences]) for cut in cuts]


def assembled(cut: Cut, sentences: Sequence[Translated]) -> TranslatedPassage:
    remaining, parts = iter(sentences), list[Pieces]()
    just_before: Translated | None = None
    for part in cut.parts:
        if isinstance(part, Sentence):
            just_before = next(remaining)
            parts.append(just_before.pieces)
        elif just_before and part:
            parts.append([set_after_sentence(part, just_before.typography)])
            just_before = None
        else:
            parts.append([part])
    pieces, faults = cut.assemble(parts)
    return TranslatedPassage(pieces, sentences, faults)
