"""Translators whose model is a function from text to text. All the code around it is the real."""

import random
import re
from pathlib import Path

import numpy as np

from mtadapt.config.schema.decoding import Decode
from mtadapt.device import CPU
from mtadapt.documents.document_translator import DocumentTranslator
from mtadapt.encoding.framing import Framing
from mtadapt.encoding.subwords.pretrained import SPACE_MARK
from mtadapt.encoding.symbols import SPECIAL_SYMBOLS
from mtadapt.encoding.tags import Tagging
from mtadapt.models.search import Hypothesis
from mtadapt.translator.description import Description
from mtadapt.translator.translator import Translator

INVENTIONS = (
    *("zut", "42", "3,5", "l'eau", "猫", "%", "%s", "%d", "%1$s", "%(x)s", "%%", "100 %", "% d"),
    *("{", "}", "{0}", "{name}", "{}", "$", "$HOME", "${x}", "'", '"', "\\", "\\n", "~", "~a"),
    *("<", ">", "<b>", "</b>", "</p>", "<!--", "]]>", "&", "&amp;", "&x", "_", "_x", "*", "**"),
    *("`", "```", "[", "]", "](x)", "#", "|", "-", "1.", "---", "-->", ":::", "!!!", "msgid"),
)


def copying(text):
    return text


def hostile(seed):
    """Reorders, drops, repeats and invents words and signs, or says nothing.

    The same seed and text always give the same translation.
    """

    def translate(text):
        chance = random.Random(f"{seed} {text}")
        if chance.random() < 0.08:
            return ""
        words = [word for word in text.split() if chance.random() > 0.2]
        if words and chance.random() < 0.2:
            words.append(chance.choice(words))
        if chance.random() < 0.5:
            chance.shuffle(words)
        for _ in range(chance.choice((0, 0, 1, 1, 3))):
            words.insert(chance.randint(0, len(words)), chance.choice(INVENTIONS))
        return "".join(word + chance.choice(("", *" " * 9)) for word in words).strip()

    return translate


def stand_in(behaviour=copying, langs=("en", "fr"), glossaries=(), memories=(), is_primed=False):
    """A translator of documents. Its `engine.asked` lists the texts that reached the model."""
    description = Description(
        system="stand-in",
        langs=langs,
        models=[],
        search=Decode(),
        tagging=Tagging(),
        section="US",
        headings={},
        priming=None,
        is_primed=is_primed,
    )
    translator = _StandIn(description, Path(), CPU, glossaries, memories)
    translator.engine = Engine(behaviour, langs)
    return translator


class Engine:
    name, precision = "stand-in", "float32"

    def __init__(self, behaviour, langs):
        self._behaviour = behaviour
        self.framing = Framing(dict.fromkeys(langs, _Words()), langs)
        self.asked = []
        self.prefixes = []
        """The primes' translations, one for each of `asked`."""

    def search(self, requests, decoding):
        return [[self._hypothesis(request)] for request in requests]

    def piece_scores(self, pairs):
        """A piece is likely if the source has it."""
        return [
            np.array([*(-0.1 if id_ in source else -9 for id_ in target), -0.1], np.float32)
            for source, target in pairs
        ]

    def _hypothesis(self, request):
        slots = [place for place, id_ in enumerate(request.source) if id_ >= _Words.pieces]
        self.asked.append(self.framing.decode(request.source[max(slots, default=-1) + 1 :], 0))
        self.prefixes.append(self.framing.decode(request.prefix))
        (ids,) = self.framing.encode([self._behaviour(self.asked[-1])], 1)
        return Hypothesis(ids, -0.1 * (len(ids) + 1), is_finished=True)


class _StandIn(DocumentTranslator):
    def _open_translator(self):
        decoding = self._description.decode.decoding()
        return Translator(self.engine, self.engine.framing, decoding, tries_again=True)


class _Words:
    """Subwords that can spell anything: each new word or sign takes the next id."""

    pieces, may_lack_characters, chat, served = 10**9, False, None, None

    def __init__(self):
        self.symbols, self.added, self._ids = list(SPECIAL_SYMBOLS), {}, {}

    def encode(self, lines, lang):
        pieces = (re.findall(r" ?(?:\w+|.)", f" {line}" if line else "") for line in lines)
        return [list(map(self._id, line)) for line in pieces]

    def decode(self, ids, lang):
        symbols = (self.symbols[id_] for id_ in ids if id_ < self.pieces)
        return "".join(symbols).replace(SPACE_MARK, " ").strip(" ")

    def is_word_boundary(self, before, after):
        return self.symbols[after].startswith(SPACE_MARK)

    def slot_ids(self, slots):
        return [self.pieces + slot for slot in slots]

    def _id(self, piece):
        if piece not in self._ids:
            self._ids[piece] = len(self.symbols)
            self.symbols.append(piece.replace(" ", SPACE_MARK))
        return self._ids[piece]
