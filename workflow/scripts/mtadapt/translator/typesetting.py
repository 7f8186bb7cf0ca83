"""Giving the model's text the quotes, apostrophes and spaces that a team writes."""

from mtadapt.translator.markup.sentences import Sentence
from mtadapt.translator.memory import Memory
from mtadapt.translator.translator import Translator


class Typesetter:
    """Follows the typography of a system's training text, or of its memory."""

    def __init__(self, translator: Translator, memory: Memory | None) -> None:
        self._translator, self._memory = translator, memory

    def typeset(self, sentence: Sentence, text: str) -> str:
        """Set the model's translation of a sentence, in which marks stand for placeholders."""
        return text
