"""The wording of a prompt: that of a model's makers, or a config's own."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cache
from pathlib import Path

import yaml

from mtadapt.errors import unknown

StatedPrompt = str | dict[str, str | bool] | None
"""A template's name, the wording of `user`, or some keys of a `Template`."""
FIELD = re.compile(r"\{([a-z_]+)\}")
LANGUAGE_FIELDS = ("source_language", "target_language", "source_code", "target_code")
# Beside the languages, each key takes these. All must be used, unless the key is empty.
_FIELDS_OF = {
    "system": (),
    "user": ("source",),
    "answer": (),
    "terms": ("terms",),
    "term": ("source", "target"),
    "before": ("sentences",),
}


@dataclass(frozen=True)
class Template:
    """Each near match is shown as an earlier `user` and `answer`, the nearest last."""

    user: str
    system: str = ""
    answer: str = ""
    """What the answer is made to begin with."""
    terms: str = "Use these translations of terms:\n{terms}\n"
    term: str = "{source} = {target}\n"
    before: str = "The text so far, which is not to be translated: {sentences}\n\n"
    chat: bool = True
    """If not, the prompt is plain text for the model to continue."""
    structured: bool = False
    """Whether the chat template takes the languages' codes beside the text."""


def template_for(model: str, stated: StatedPrompt, can_chat: bool = True) -> Template:
    """Return the prompt that a config states, or else the one for a model of this name.

    A `ValueError` says what is wrong with `stated`.
    """
    template = _stated_or_usual(model, stated, can_chat)
    if template.chat and not can_chat:
        raise ValueError("the model has no chat template. Give a prompt with `chat: false`.")
    return template


def _stated_or_usual(model: str, stated: StatedPrompt, can_chat: bool) -> Template:
    named = _named()
    if isinstance(stated, str) and not FIELD.search(stated):
        if stated not in named:
            raise ValueError(f"{unknown('prompt', stated, named)} Your own needs {{source}}.")
        return named[stated][1]
    known = (
        template
        for pattern, template in named.values()
        if pattern and re.search(pattern, model.rpartition("/")[2], re.IGNORECASE)
        if can_chat or not template.chat
    )
    usual = next(known, named["chat" if can_chat else "plain"][1])
    if stated is None:
        return usual
    changes = {"user": stated} if isinstance(stated, str) else stated
    _check(changes)
    base = Template("", chat=can_chat) if "user" in changes else usual
    return replace(base, **changes)


def _check(changes: Mapping[str, str | bool]) -> None:
    keys = [field.name for field in fields(Template)]
    for key, value in changes.items():
        if key not in keys:
            raise ValueError(unknown("key", key, keys, most=len(keys)))
        if isinstance(value, str) != (key in _FIELDS_OF):
            raise ValueError(f"`{key}` takes {'text' if key in _FIELDS_OF else 'true or false'}.")
        if isinstance(value, str):
            _check_fields(key, value)


def _check_fields(key: str, wording: str) -> None:
    allowed, used = (*_FIELDS_OF[key], *LANGUAGE_FIELDS), FIELD.findall(wording)
    for name in used:
        if name not in allowed:
            raise ValueError(f"`{key}`: {unknown('field', name, allowed, most=len(allowed))}")
    for name in _FIELDS_OF[key]:
        if name not in used and (wording or key in ("user", "term")):
            raise ValueError(f"`{key}` must hold {{{name}}}.")


@cache
def _named() -> dict[str, tuple[str | None, Template]]:
    """Each template, after the pattern of the models that get it."""
    stored = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
    return {name: (keys.pop("models", None), Template(**keys)) for name, keys in stored.items()}
