"""Shared types, and turning pydantic's complaints into one plain message."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from mtadapt.errors import UserError, unknown
from mtadapt.languages import bare, has_known_subtags
from mtadapt.store.files import Json
from mtadapt.store.specs import Spec, with_none_restored


class Strict(BaseModel):
    model_config = ConfigDict(
        frozen=True, defer_build=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any, info: ValidationInfo) -> Any:
        if isinstance(data, Mapping) and not issubclass(cls, Spec):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in data:
                if key not in known:
                    raise ValueError(unknown("key", key, known, most=len(known)))
        return with_none_restored(cls, data, info)

    def stated(self) -> Json:
        """Only the keys that were written, to be laid over other layers."""
        return self.model_dump(exclude_unset=True, by_alias=True)


def _matching(pattern: str, advice: str) -> AfterValidator:
    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(f"'{value}' is not {advice}")
        return value

    return AfterValidator(check)


# A region is in capitals, or `langs: [en-fr]` would pass for the English of France.
_LANG = re.compile(r"([A-Za-z]{2,3})(?:[-_]([A-Za-z]{4}))?(?:[-_]([A-Z]{2}|\d{3}))?")
# In a direction, a hyphen may also come before a script or a region, as in `en-zh-TW`.
_HYPHEN_IN_A_CODE = re.compile(r"-(?=([A-Z][a-z]{3}|[A-Z]{2}|\d{3})\b)")


def _canonical(code: str) -> str | None:
    """The one spelling that names files and keys: `ZH-TW` is `zh_TW`. None if it is no code."""
    found = _LANG.fullmatch(code)
    if not found:
        return None
    language, script, region = found.groups("")
    return "_".join(filter(None, [language.lower(), script.title(), region]))


def _checked_lang(code: str) -> str:
    lang = _canonical(code)
    if not lang or (lang != bare(lang) and not has_known_subtags(lang)):
        raise ValueError(f"'{code}' is not a language code such as en, zh_TW or sr_Latn")
    return lang


def _checked_direction(direction: str) -> str:
    joined = _HYPHEN_IN_A_CODE.sub("_", direction) if direction.count("-") > 1 else direction
    langs = list(map(_canonical, joined.split("-")))
    if len(langs) != 2 or None in langs or langs[0] == langs[1]:
        raise ValueError(f"'{direction}' is not a direction such as en-fr or en-zh_TW")
    return "-".join(map(_checked_lang, joined.split("-")))


_LOWER = AfterValidator(str.lower)
Name = Annotated[
    str, _matching(r"[A-Za-z0-9][A-Za-z0-9_-]{0,79}", "a name of up to 80 letters, digits, _ or -")
]
# YAML reads Norwegian's code as false.
Word = Annotated[str, BeforeValidator(lambda value: "no" if value is False else value)]
Lang = Annotated[Word, AfterValidator(_checked_lang)]
LangOrRole = Annotated[Word, AfterValidator(lambda word: _canonical(word) or word)]
"""A key that is a language, or a word such as `document`."""
Direction = Annotated[str, AfterValidator(_checked_direction)]
Sha256 = Annotated[str, _LOWER, _matching(r"[0-9a-f]{64}", "a SHA-256 of 64 hexadecimal digits")]
Url = Annotated[str, _matching(r"https?://.+/.+", "the http or https address of a file")]

FunctionName = Annotated[
    str, _matching(r".+\.py:[^\W\d]\w*", "a file and a function, as in mine.py:is_clean")
]

Seed = Annotated[int, Field(ge=0, lt=2**31)]

Schema = TypeVar("Schema", bound=Strict)


def parse(model: type[Schema], data: Any, where: str = "") -> Schema:
    """`where` is the dotted path of `data` in the config."""
    try:
        return model.model_validate(data)
    except ValidationError as failure:
        # Of a union's complaints, the deepest is about the branch that was meant.
        error = max(failure.errors(), key=lambda e: (e["type"] == "value_error", len(e["loc"])))
        keys = _keys_present(error["loc"], data)
        problem = error["msg"].removeprefix("Value error, ")
        if error["type"] == "missing":
            problem = f"the key '{error['loc'][-1]}' is missing."
        elif error["type"] == "model_type":
            problem = f"expected keys and values, not {error['input']!r}."
        elif error["type"] in ("bool_parsing", "bool_type"):
            problem = f"expected true or false, not {error['input']!r}."
        elif error["type"] == "literal_error":
            choices = re.findall(r"'([^']*)'", error["ctx"]["expected"])
            problem = unknown("value", error["input"], choices, most=len(choices))
        elif error["type"] == "tuple_type" and keys[-1:] == ["filters"]:
            problem = f"expected a list, as in [{error['input']}]."
        elif error["type"] == "tuple_type":
            problem = f"expected two numbers, as in [0, 0.2], not {error['input']!r}."
        elif error["type"] != "value_error":
            problem = f"{problem}, not {error['input']!r}."
        path = ".".join(filter(None, [where, *keys])) or "config"
        raise UserError(f"{path}: {problem}") from None


def _keys_present(location: tuple[int | str, ...], data: Any) -> list[str]:
    """Leave out the names that pydantic gives to the branches of a union."""
    keys = []
    for key in location:
        if isinstance(data, Mapping) and key in data:
            keys.append(str(key))
            data = data[key]
        elif isinstance(data, list) and isinstance(key, int):
            data = data[key]
    return keys


def overlay(*layers: Mapping[str, Any]) -> Json:
    """Later layers win. Mappings merge, and anything else is replaced."""
    merged: Json = {}
    for layer in layers:
        for key, value in layer.items():
            both_merge = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
            merged[key] = type(value)(overlay(merged[key], value)) if both_merge else value
    return merged
