"""The one place where a source sentence gets its tags, and the neighbours that prime it.

For a language model, such a framed sentence is then made into a prompt.
"""

from collections.abc import Container, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from mtadapt.corpora.corpus import Segment
from mtadapt.encoding.prompts.prompter import Prompter, Task
from mtadapt.encoding.prompts.templates import template_for
from mtadapt.encoding.tags import (
    AFTER_NEIGHBOURS,
    BETWEEN_NEIGHBOURS,
    FIXED_TAGS,
    SEPARATOR_NAMES,
    SPARE_SLOTS,
    Tagging,
)
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.errors import UserError


class Pair(NamedTuple):
    source: list[int]
    target: list[int]

    def after(self, prime: "Pair") -> "Pair":
        return Pair(prime.source + self.source, prime.target + self.target)


class Fitted(NamedTuple):
    """As much of a task as a language model has positions for."""

    task: Task
    ids: list[int]
    """Of its prompt."""
    room: int
    """The most pieces for the answer."""


class Framing:
    def __init__(
        self, vocabulary: Vocabulary, langs: Sequence[str], slots: Container[int] | None = None
    ) -> None:
        """A model that knows only some `slots` is given no others."""
        self.vocabulary, self.langs = vocabulary, langs
        self._slots = range(SPARE_SLOTS) if slots is None else slots
        self.can_prime = AFTER_NEIGHBOURS in self._slots
        self._tags = cache(self._tag_ids)
        self.chat, self.is_served = vocabulary[langs[0]].chat, bool(vocabulary[langs[0]].served)
        self.prompter: Prompter | None = None
        """Only a language model has one, which needs no training to be primed."""
        if model := self.chat or vocabulary[langs[0]].served:
            try:
                template = template_for(model.name, model.stated_prompt, model.has_template)
            except ValueError as error:
                raise UserError(f"The `prompt` of {model.name}: {error}") from None
            self.prompter, self.can_prime = Prompter(template, langs), not template.structured

    def source(self, ids: list[int], tagging: Tagging, section: str = "US") -> list[int]:
        return self._tags(tagging, section) + ids

    def prime(self, neighbours: Iterable[Pair]) -> Pair:
        """`f1 * … * fm ||` and `e1 * … * em ||`, which are empty if there is no neighbour."""
        prime = Pair([], [])
        for side, lang, sentences in zip(
            prime, self.langs, zip(*neighbours, strict=True), strict=False
        ):
            between, after = self.vocabulary[lang].slot_ids([BETWEEN_NEIGHBOURS, AFTER_NEIGHBOURS])
            for ids in sentences:
                side.extend([*ids, between])
            side[-1] = after
        return prime

    def encode(self, lines: Sequence[str], side: int = 0) -> list[list[int]]:
        if side and self.prompter:
            lines = [self.prompter.gap + line for line in lines]
        return self.vocabulary[self.langs[side]].encode(lines, self.langs[side])

    def decode(self, ids: Iterable[int], side: int = 1) -> str:
        return self.vocabulary[self.langs[side]].decode(ids, self.langs[side])

    def pairs(self, segments: Sequence[Segment], tagging: Tagging) -> list[Pair]:
        sides = (
            self.encode([segment.texts[side] for segment in segments], side) for side in (0, 1)
        )
        return [
            Pair(self.source(source, tagging, segment.section), target)
            for segment, source, target in zip(segments, *sides, strict=True)
        ]

    def task(self, source: Sequence[int], prefix: Sequence[int]) -> Task:
        """Read a framed source, and the targets of its prime, back into texts."""
        *neighbours, sentence = self._between_separators(source)
        targets = self._between_separators(prefix)[:-1]
        matches = tuple(
            (self.decode(ids, 0).strip(), self.decode(target).strip())
            for ids, target in zip(neighbours, targets, strict=True)
        )
        first_slot = self.vocabulary[self.langs[0]].pieces
        tags = tuple(_tag_name(id_ - first_slot) for id_ in sentence if id_ >= first_slot)
        return Task(self.decode(sentence, 0).strip(), matches, tags=tags)

    def fitted(self, task: Task) -> Fitted:
        """Write the prompt, and leave out what the model has no positions for, but the source."""
        chat, prompter = self.chat, self.prompter
        assert chat and prompter
        room = prompter.room_for_answer(len(self.encode([task.source])[0]))
        for shorter in task.ever_shorter():
            ids = chat.prompt_ids(*prompter.prompt(shorter))
            if len(ids) + room <= chat.positions:
                return Fitted(shorter, ids, room)
        if len(ids) >= chat.positions:
            raise UserError(
                f"{chat.name} reads {chat.positions:,} pieces, but the prompt for "
                f"'{task.source[:40]}…' has {len(ids):,}. Shorten the `prompt`, or the sentence."
            )
        return Fitted(shorter, ids, chat.positions - len(ids))

    def prompted(self, pair: Pair) -> Pair:
        """Turn a framed pair into the very prompt that decoding would write, and its answer."""
        if not self.chat or not self.prompter:
            return pair
        task = self.fitted(self.task(*pair)).task
        translation = self.decode(self._between_separators(pair.target)[-1]).strip()
        body, opening = self.prompter.prompt(task)
        return Pair(*self.chat.answer_ids(body, opening, self.prompter.gap + translation))

    def _between_separators(self, ids: Sequence[int]) -> list[list[int]]:
        separators = self.vocabulary[self.langs[0]].slot_ids(SEPARATOR_NAMES)
        runs: list[list[int]] = [[]]
        for id_ in ids:
            if id_ in separators:
                runs.append([])
            else:
                runs[-1].append(id_)
        return runs

    def _tag_ids(self, tagging: Tagging, section: str) -> list[int]:
        known = (slot for slot in tagging.slots(section) if slot in self._slots)
        return self.vocabulary[self.langs[0]].slot_ids(known)


def _tag_name(slot: int) -> str:
    return FIXED_TAGS[slot] if slot < len(FIXED_TAGS) else f"<C{slot - len(FIXED_TAGS) + 1}>"
