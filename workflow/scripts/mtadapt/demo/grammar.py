"""Seeded sentences and documents in four languages at once."""

import re
from dataclasses import dataclass
from importlib.resources import files
from random import Random
from typing import Any

import yaml

Phrase = dict[str, str]
"""One meaning, by language."""

_SLOT = re.compile(r"\{(([a-z]+)\d?)\}")
STRUCTURED_SHARE = 0.7
SECTION_FRAME_SHARE = 0.6
SECTION_WORD_SHARE = 0.35
SENTENCES_IN_A_NOTICE = 2
SYLLABLES_IN_A_NAME = 3


@dataclass
class Block:
    heading: Phrase | None
    sentences: list[Phrase]


@dataclass
class Document:
    id: str
    blocks: list[Block]


class Grammar:
    def __init__(self, domain: str, rare_terms: bool = False) -> None:
        lexicon = yaml.safe_load(files(__package__).joinpath("lexicon.yaml").read_bytes())
        topic = lexicon["domains"][domain]
        self.languages: list[str] = lexicon["languages"]
        self._domain = domain
        self._rare_terms = rare_terms
        self._topic_frames: list[str] = topic.get("frames", [])
        self._frames: list[str] = lexicon["frames"] + self._topic_frames
        self._words: dict[str, list[str]] = {
            kind: lexicon["words"].get(kind, []) + topic["words"].get(kind, [])
            for kind in lexicon["words"] | topic["words"]
        }
        self._terms: list[dict[str, Any]] = topic.get("terms", [])
        self._sections: dict[str, dict[str, list[str]]] = topic.get("sections", {})

    def document(self, seed: int, number: int) -> Document:
        """The same seed and number always give the same document."""
        name = f"{self._domain}-{seed}-{number}"
        random = Random(name)
        if not self._sections:
            sentences = [self._sentence(random, {}) for _ in range(random.randint(4, 8))]
            return Document(name, [Block(None, sentences)])
        title = self._fill(random.choice(self._sections["H1"]["frames"]), random, {})
        blocks = [Block(self._heading("H1", random), [title])]
        body = {
            section: [self._sentence(random, rules) for _ in range(random.randint(1, 2))]
            for section, rules in self._sections.items()
            if section not in ("H1", "ABS")
        }
        if random.random() >= STRUCTURED_SHARE:
            body = {"ABS": [sentence for sentences in body.values() for sentence in sentences]}
        blocks += [Block(self._heading(section, random), text) for section, text in body.items()]
        return Document(name, blocks)

    def notice(self, seed: int, number: int, edition: int) -> Document:
        """Near-repeats of one sentence about a coined name, which each language spells its own way.

        Every edition of a notice has the same name, and changes the number.
        """
        random = Random(f"{self._domain}-{seed}-{number}")
        frame = random.choice(self._topic_frames)
        slots = {slot: kind for slot, kind in _SLOT.findall(frame) if kind not in ("name", "n")}
        fillers = {slot: self._filler(kind, random, {}) for slot, kind in slots.items()}
        fillers["name"] = {lang: self._coin(lang, random) for lang in self.languages}
        name = f"{self._domain}-{seed}-{number}-{edition}"
        first = (edition - 1) * SENTENCES_IN_A_NOTICE + random.randint(2, 20)
        sentences = [
            _capitalised(self._join(frame, {**fillers, "n": dict.fromkeys(self.languages, str(n))}))
            for n in range(first, first + SENTENCES_IN_A_NOTICE)
        ]
        return Document(name, [Block(None, sentences)])

    def _coin(self, lang: str, random: Random) -> str:
        syllables = random.choices(self._words["syllable"], k=SYLLABLES_IN_A_NAME)
        return "".join(self._phrase(entry)[lang] for entry in syllables).capitalize()

    def _heading(self, section: str, random: Random) -> Phrase:
        return self._phrase(random.choice(self._sections[section]["headings"]))

    def _sentence(self, random: Random, section: dict[str, list[str]]) -> Phrase:
        is_typical = section and random.random() < SECTION_FRAME_SHARE
        frame = random.choice(section["frames"] if is_typical else self._frames)
        return self._fill(frame, random, section)

    def _fill(self, frame: str, random: Random, section: dict[str, list[str]]) -> Phrase:
        slots = dict(_SLOT.findall(frame))
        fillers = {slot: self._filler(kind, random, section) for slot, kind in slots.items()}
        return _capitalised(self._join(frame, fillers))

    def _filler(self, kind: str, random: Random, section: dict[str, list[str]]) -> Phrase:
        if kind == "n":
            return dict.fromkeys(self.languages, str(random.randint(2, 30)))
        if kind == "term":
            return self._term(random)
        if kind == "thing" and "things" in section and random.random() < SECTION_WORD_SHARE:
            return self._phrase(random.choice(section["things"]))
        return self._phrase(random.choice(self._words[kind]))

    def _term(self, random: Random) -> Phrase:
        while True:
            head = random.choice(self._terms)
            organ = self._phrase(random.choice(self._words["organ"]))
            is_rare = organ["en"] in head.get("rare_organs", [])
            if self._rare_terms or not is_rare:
                is_special = is_rare or organ["en"] in head.get("organs", [])
                return self._join(head["special" if is_special else "usual"], {"organ": organ})

    def _join(self, frame: str, fillers: dict[str, Phrase]) -> Phrase:
        return {
            lang: text.format(**{slot: phrase[lang] for slot, phrase in fillers.items()})
            for lang, text in self._phrase(frame).items()
        }

    def _phrase(self, entry: str) -> Phrase:
        return dict(zip(self.languages, entry.split(" | "), strict=True))


def _capitalised(phrase: Phrase) -> Phrase:
    return {lang: text[0].upper() + text[1:] for lang, text in phrase.items()}
