"""Writing the prompt for one sentence, in training and decoding, for a model or an endpoint."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from mtadapt.corpora.text import one_line
from mtadapt.encoding.prompts.templates import FIELD, LANGUAGE_FIELDS, Template
from mtadapt.languages import as_tag, name_in_english, script

Texts = tuple[str, str]
"""A source and its translation."""
# What chat templates are written with. A server would read any of these as the token itself.
_MARKER_START = re.compile(
    r"<(?=[|｜][^\s<>]|[^\s<>]{1,40}[|｜]>|<?/?SYS>>|/?(?:s|bos|eos|sop|think|tools?|tool_\w+"
    r"|(?:start|end|begin)_of_\w+|extra_id_\d+|seed:\w+|SPECIAL_\d+)>)"
    r"|\[(?=/?(?:INST|SYSTEM_PROMPT|THINK|TOOL_\w+|AVAILABLE_TOOLS|gMASK)\])"
)
_WORD_JOINER = "\u2060"
_LENGTH_STEP = 16


class Hints(NamedTuple):
    """What only a language model is told about a sentence."""

    terms: tuple[Texts, ...] = ()
    before: tuple[str, ...] = ()
    """The sentences before it in its document."""


NO_HINTS = Hints()


class Task(NamedTuple):
    """A sentence to translate, with all that its prompt may show."""

    source: str
    matches: tuple[Texts, ...] = ()
    """The nearest first."""
    hints: Hints = NO_HINTS
    tags: tuple[str, ...] = ()

    def ever_shorter(self) -> Iterator["Task"]:
        """The task, which then loses its matches, its sentences before and its terms, in turn."""
        for count in range(len(self.matches), -1, -1):
            yield self._replace(matches=self.matches[:count])
        terms, before = self.hints
        for first in range(1, len(before) + 1):
            yield self._replace(matches=(), hints=Hints(terms, before[first:]))
        if terms:
            yield self._replace(matches=(), hints=NO_HINTS)


class Prompt(NamedTuple):
    body: str | list[dict[str, Any]]
    """Text to continue, or the messages of a chat."""
    opening: str
    """What the answer is made to begin with."""


class Prompter:
    """Fills a template. A text is put in once, on one line, and is never read as a marker."""

    def __init__(self, template: Template, langs: Sequence[str]) -> None:
        self.template, self.langs = template, langs
        names = [*map(name_in_english, langs), *map(as_tag, langs)]
        self._languages = dict(zip(LANGUAGE_FIELDS, names, strict=True))
        self._label = self._filled(template.answer)
        self.opening = self._label.rstrip(" ")
        self.gap = self._label.removeprefix(self.opening)
        """The space between a prompt and its answer, which tokenisers give to the next word."""
        self.answers_in_a_line = bool(self.opening) or not template.chat
        """Whether the first line break ends the answer, as no chatter can come before it."""

    def prompt(self, task: Task) -> Prompt:
        """What is the same for all sentences comes first, so that an engine can reuse it."""
        template = self.template
        matches = () if template.structured else reversed(task.matches)
        earlier = [(self._asking(source), self._label + _as_text(text)) for source, text in matches]
        system, last = self._filled(template.system), self._hints(task) + self._asking(task.source)
        if not template.chat:
            lines = filter(None, [system, *map("".join, earlier), last])
            return Prompt("\n".join(lines), self.opening)
        messages = [{"role": "system", "content": system}] if system else []
        for asked, answered in earlier:
            messages += [self._turn(asked), {"role": "assistant", "content": answered}]
        return Prompt([*messages, self._turn(last)], self.opening)

    def room_for_answer(self, source_pieces: int) -> int:
        """In pieces. It rises in steps, so that many sentences share one limit."""
        # Most tokenisers spell other scripts with far more pieces.
        times = 3 if script(self.langs[1]) == "Latn" else 6
        return times * (source_pieces // _LENGTH_STEP + 1) * _LENGTH_STEP + _LENGTH_STEP

    def _asking(self, source: str) -> str:
        return self._filled(self.template.user, source=_as_text(source))

    def _hints(self, task: Task) -> str:
        template, (terms, before), parts = self.template, task.hints, []
        if task.tags and not template.structured:
            parts.append(f"Tags: {' '.join(task.tags)}\n")
        if before:
            parts.append(self._filled(template.before, sentences=_as_text(" ".join(before))))
        if terms:
            listed = (
                self._filled(template.term, source=_as_text(source), target=_as_text(target))
                for source, target in terms
            )
            parts.append(self._filled(template.terms, terms="".join(listed)))
        return "".join(parts)

    def _turn(self, text: str) -> dict[str, Any]:
        if not self.template.structured:
            return {"role": "user", "content": text}
        source, target = map(as_tag, self.langs)
        part = {"type": "text", "source_lang_code": source, "target_lang_code": target}
        return {"role": "user", "content": [part | {"text": text}]}

    def _filled(self, wording: str, **texts: str) -> str:
        values = self._languages | texts
        return FIELD.sub(lambda field: values[field[1]], wording)


def _as_text(text: str) -> str:
    """A line break would open a line of the template, so there is none. Markers are broken up."""
    return _MARKER_START.sub(rf"\g<0>{_WORD_JOINER}", one_line(text))


def with_markers_whole(answer: str) -> str:
    """Undo, in a model's answer, what kept its source's text from being read as a marker."""
    return re.sub(rf"(?<=[<\[]){_WORD_JOINER}", "", answer)
