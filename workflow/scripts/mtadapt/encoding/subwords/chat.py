"""A language model's own tokeniser and chat template, which run without transformers.

A piece's id is its row in the model, after our four special symbols. `EOS` ends the model's turn.
"""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import date
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from jinja2 import Template, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from tokenizers import Tokenizer, normalizers

from mtadapt.encoding.subwords.pretrained import SPACE_MARK, control
from mtadapt.encoding.symbols import (
    CHAT_TEMPLATE,
    PRETRAINED_SYMBOLS,
    SENTENCEPIECE_MODEL,
    SPECIAL_SYMBOLS,
)
from mtadapt.errors import UserError
from mtadapt.store.files import atomic_path, read_manifest, write_manifest

FIRST_ROW = len(SPECIAL_SYMBOLS)
"""The id of the model's first row."""
Prompt = str | Sequence[Mapping[str, Any]]
"""Text to continue, or the messages of a chat."""
# Inside a marker's spelling, this noncharacter hides it. The tokeniser then takes it out again.
_BREAK = "\ufdef"
# A template that told the real date would make each day's prompts differ.
_TODAY = date(2025, 1, 1)
_BYTE_LEVEL_SPACE = "Ġ"


@dataclass(frozen=True, kw_only=True)
class ChatSettings:
    """What is stored beside the tokeniser and the template."""

    name: str
    model_type: str
    stated_prompt: Any
    positions: int
    rows: int
    """Of the model's embeddings, which often outnumber its tokens."""
    markers: dict[str, int]
    """The rows of the tokens that are no text."""
    start: list[int]
    """The rows before a text to continue."""
    ends: list[int]
    """The rows that end an answer. The first is trained."""
    named_tokens: dict[str, str]
    """The template's variables, such as `bos_token`."""


class Answered(NamedTuple):
    prompt: list[int]
    answer: list[int]


class ChatPieces:
    """Only the template can give a marker. A marker's spelling in any other string is text."""

    def __init__(self, folder: Path) -> None:
        self.settings = settings = ChatSettings(**read_manifest(folder / PRETRAINED_SYMBOLS))
        self.name, self.model_type = settings.name, settings.model_type
        self.positions, self.stated_prompt = settings.positions, settings.stated_prompt
        self._source = (folder / CHAT_TEMPLATE).read_bytes().decode()
        self.has_template = bool(self._source)
        self._tokeniser = Tokenizer.from_file(str(folder / SENTENCEPIECE_MODEL))
        spellings = (f"{re.escape(m[0])}(?={re.escape(m[1:])})" for m in settings.markers)
        self._marker_start = re.compile("|".join(spellings) or "(?!)")
        tokens = list(map(self._tokeniser.id_to_token, range(settings.rows)))
        self.unwritten = [
            row
            for row, token in enumerate(tokens)
            if (token is None or token in settings.markers) and row not in settings.ends
        ]
        """The rows that are neither text nor an end."""
        self.symbols = [*SPECIAL_SYMBOLS, *map(self._symbol, tokens, range(settings.rows))]

    def encode(self, lines: Sequence[str], lang: str = "") -> list[list[int]]:
        return [self._ids(self._as_text(line)) for line in lines]

    def decode(self, ids: Sequence[int], lang: str = "") -> str:
        return str(self._tokeniser.decode([id_ - FIRST_ROW for id_ in ids]))

    def is_word_boundary(self, before: int, after: int) -> bool:
        """Unspaced text may be cut before a whole character, and never between its bytes."""
        is_wide = unicodedata.east_asian_width((self.decode([after]) or " ")[0]) == "W"
        return is_wide or self.symbols[after].startswith(SPACE_MARK)

    def prompt_ids(self, prompt: Prompt, opening: str = "") -> list[int]:
        """`opening` is text that the answer is made to begin with."""
        if isinstance(prompt, str):
            start = [FIRST_ROW + row for row in self.settings.start]
            return start + self._ids(self._as_text(prompt + opening))
        return self._ids(self.rendered(self._as_text(prompt)) + self._as_text(opening))

    def answer_ids(self, prompt: Prompt, opening: str, answer: str) -> Answered:
        """The answer is cut into the pieces that it has after this prompt."""
        asked, whole = self.prompt_ids(prompt, opening), self.prompt_ids(prompt, opening + answer)
        if whole[: len(asked)] == asked:
            return Answered(asked, whole[len(asked) :])
        return Answered(asked, self.encode([answer])[0])

    def rendered(self, messages: Sequence[Mapping[str, Any]], asks: bool = True) -> str:
        """Write a chat as the model's makers do. If it `asks`, the model's turn is opened."""
        try:
            return self._template.render(
                messages=messages,
                add_generation_prompt=asks,
                enable_thinking=False,
                **self.settings.named_tokens,
            )
        except TemplateError as error:
            if messages[0]["role"] == "system" and isinstance(messages[1]["content"], str):
                # Gemma 2 has no system turn.
                system, user, *others = messages
                joined = {**user, "content": f"{system['content']}\n\n{user['content']}"}
                return self.rendered([joined, *others], asks)
            raise UserError(
                f"The chat template of {self.name} does not take this prompt: {error}"
            ) from error

    @cached_property
    def line_breaks(self) -> list[int]:
        """The rows whose text holds a line break."""
        texts = self._tokeniser.decode_batch([[row] for row in range(self.settings.rows)])
        return [row for row, text in enumerate(texts) if "\n" in text]

    @cached_property
    def _template(self) -> Template:
        """It is a stranger's, so it runs in Jinja's sandbox, as it does in transformers."""
        jinja = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        jinja.filters["tojson"] = partial(json.dumps, ensure_ascii=False)
        jinja.globals.update(raise_exception=_refuse, strftime_now=_TODAY.strftime)
        # This tag of transformers only marks what the assistant says.
        source = re.sub(r"({%-?\s*(?:end)?)generation(\s*-?%})", r"\1with\2", self._source)
        return jinja.from_string(source)

    def _ids(self, text: str) -> list[int]:
        rows = self._tokeniser.encode(text, add_special_tokens=False).ids
        return [FIRST_ROW + row for row in rows]

    def _as_text(self, value: Any) -> Any:
        """Hide the markers in a string, or in all the strings of a message."""
        if isinstance(value, str):
            return self._marker_start.sub(rf"\g<0>{_BREAK}", value)
        if isinstance(value, Mapping):
            return {key: self._as_text(part) for key, part in value.items()}
        return list(map(self._as_text, value)) if isinstance(value, Sequence) else value

    def _symbol(self, token: str | None, row: int) -> str:
        if token is None or token in self.settings.markers or token.split() != [token]:
            return control(str(row))
        return token.replace(_BYTE_LEVEL_SPACE, SPACE_MARK)


def write_chat(folder: Path, tokeniser_json: str, template: str, settings: ChatSettings) -> None:
    """The files have the names of any pretrained vocabulary, as a plan cannot tell them apart."""
    described = json.loads(tokeniser_json) | {"padding": None, "truncation": None}
    for token in described["added_tokens"]:
        # A marker is to be sought before `_BREAK` is taken out, and not after.
        token["normalized"] &= token["content"] not in settings.markers
    tokeniser = Tokenizer.from_str(json.dumps(described))
    steps = [normalizers.Replace(_BREAK, ""), tokeniser.normalizer]
    tokeniser.normalizer = normalizers.Sequence([step for step in steps if step is not None])
    for name, content in {SENTENCEPIECE_MODEL: tokeniser.to_str(), CHAT_TEMPLATE: template}.items():
        with atomic_path(folder / name) as scratch:
            scratch.write_bytes(content.encode())
    write_manifest(folder / PRETRAINED_SYMBOLS, asdict(settings))


def _refuse(message: str) -> NoReturn:
    raise TemplateError(message)
