"""Which recipe names which, as the schema's fields say."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pydantic import BaseModel

Kind = Literal["corpus", "system", "vocabulary"]
"""A group can stand wherever a corpus can."""


@dataclass(frozen=True)
class Refers:
    """Marks a field that names other recipes, as in `Annotated[list[Name], Refers("corpus")]`."""

    kind: Kind
    needed: Literal["first", "later", "never"] = "first"
    """Whether they are needed to make the recipe's corpus or model, only to use it, or never."""
    by_keys: bool = False
    """Whether the names are a mapping's keys, and not its values."""


class Reference(NamedTuple):
    key: str
    """The dotted path within the recipe, as in `rank.from`."""
    names: list[str]
    kind: Kind
    needed: str


def references(recipe: BaseModel, prefix: str = "") -> Iterator[Reference]:
    """Yield each key of a recipe, at any depth, that names corpora, systems or a vocabulary."""
    for attribute, field in type(recipe).model_fields.items():
        value = getattr(recipe, attribute)
        if attribute not in recipe.model_fields_set or not value:
            continue
        key = prefix + (field.alias or attribute)
        mark = next((mark for mark in field.metadata if isinstance(mark, Refers)), None)
        if isinstance(value, Mapping):
            parts = list(value if mark and mark.by_keys else value.values())
        else:
            parts = list(value) if isinstance(value, list | tuple) else [value]
        if mark:
            yield Reference(key, parts, mark.kind, mark.needed)
        for part in parts:
            if isinstance(part, BaseModel):
                yield from references(part, f"{key}.")
