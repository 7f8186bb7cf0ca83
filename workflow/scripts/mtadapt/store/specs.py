"""How a stage is declared: a typed spec, which a planner writes and a step reads."""

from collections.abc import Mapping
from functools import cache
from operator import not_
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, model_validator
from pydantic.fields import FieldInfo

from mtadapt.store.files import Json

Value = TypeVar("Value")
Context = Annotated[Value, "context"]
"""What a job needs that does not change its result, and so is no part of the key."""
OffIfEmpty = Annotated[Value, Field(exclude_if=not_)]
"""A setting that is left out of the key while it is false or empty, as None always is."""
Part = Literal["settings", "inputs", "context"]

SPECS: dict[str, type["Spec"]] = {}
"""By the name of their stage. Importing `mtadapt.stages` fills it."""


class Cost(NamedTuple):
    """What a cluster job asks for. These are generous estimates, not measurements at full size."""

    sized_by: str
    """The inputs whose size counts, with spaces between them."""
    megabytes: int = 1000
    megabytes_per_input_mb: float = 0
    minutes_per_input_gb: float = 30


class Stage(NamedTuple):
    name: str
    """The stage's folder in the store. It is part of every key."""
    manifest: str
    """The file written last, whose presence means that an artefact is whole."""
    step: str
    """The function under `mtadapt.steps`, which has the name of the stage's rule."""
    version: int = 1
    """Raise it only to correct a wrong result: all that follows is redone."""
    mend: str | None = None
    """A function that may repair a damaged folder at less cost than the step."""
    preload: str | None = None
    """A function that loads what the step would, so that a process does it once for its forks."""


class Content(NamedTuple):
    """What other jobs read of a finished folder, and so what makes two such folders alike."""

    files: str = "*"
    """A pattern of names."""
    sidecar: str | None = None
    """The file that describes a corpus's lines. Of any other folder, the manifest counts."""

    @property
    def is_corpus(self) -> bool:
        return self.sidecar is not None


class Input:
    """What a job reads. A field of a spec that has such a type is an input."""

    @property
    def key(self) -> str:
        raise NotImplementedError


def stored_as(name: str) -> Any:
    """For a field whose name in spec.json, and so in released keys, is another."""
    return Field(serialization_alias=name)


class Spec(BaseModel):
    """All that one job is given. A field that is neither an input nor context is a setting."""

    model_config = ConfigDict(frozen=True, defer_build=True, arbitrary_types_allowed=True)
    stage: ClassVar[Stage]
    cost: ClassVar[Cost] = Cost("")
    """A stage that runs locally needs none."""
    only_describes: ClassVar[bool] = False
    """Whether it takes an input that is unusable, such as a corpus that cleaning has emptied."""
    is_read_through: ClassVar[bool] = False
    """Whether a job that reads this artefact also opens its inputs."""
    content: ClassVar[Content] = Content()
    is_reusable: ClassVar[bool] = False
    """Whether a stored job with the same settings, and inputs of the same content, is taken over.

    Its files and its manifest must then name no other folder.
    """
    unordered: ClassVar[tuple[str, ...]] = ()
    """The inputs that are sets, and so are listed by their keys."""

    @model_validator(mode="before")
    @classmethod
    def _restore(cls, data: Any, info: ValidationInfo) -> Any:
        return with_none_restored(cls, data, info)

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        if "stage" in vars(cls):
            assert cls.stage.name not in SPECS, f"two stages are named {cls.stage.name}"
            SPECS[cls.stage.name] = cls

    @classmethod
    @cache
    def fields(cls, part: Part) -> dict[str, str]:
        """The names of a part's fields, by their names in spec.json."""
        fields = cls.model_fields.items()
        return {f.serialization_alias or name: name for name, f in fields if _part_of(f) == part}

    def distrusts(self, manifest: Json, has_checksums: bool) -> bool:
        """Whether a stored job of the same settings and inputs is known to have gone wrong.

        Only the first release recorded no checksums.
        """
        return False

    def deciding_inputs(self, role: str) -> list[Input]:
        """Return what decides all that the job reads of an input, if it reads only a part."""
        return []

    def further_inputs(self) -> list[Input]:
        """Return what the job may open that lies behind its inputs, and so is in its key."""
        return []

    def settings(self) -> Json:
        return dict(_without_none(self._dump("settings")))

    def context(self) -> Json:
        return self._dump("context")

    def inputs(self) -> dict[str, list[Input]]:
        """Return the inputs by role, without the roles that are empty."""
        given = {role: getattr(self, name) for role, name in self.fields("inputs").items()}
        return {role: [v] if isinstance(v, Input) else list(v) for role, v in given.items() if v}

    def _dump(self, part: Part) -> Json:
        return self.model_dump(include=set(self.fields(part).values()), by_alias=True)


def with_none_restored(model: type[BaseModel], data: Any, info: ValidationInfo) -> Any:
    """In a stored spec, an absent setting was None, even if its default is not."""
    if info.context != "stored" or not isinstance(data, Mapping):
        return data
    fields = model.model_fields.items()
    return {**{name: None for name, f in fields if type(None) in get_args(f.annotation)}, **data}


def _part_of(field: FieldInfo) -> Part:
    if _names_an_input(field.annotation):
        return "inputs"
    return "context" if "context" in field.metadata else "settings"


def _names_an_input(annotation: Any) -> bool:
    kind = getattr(annotation, "__origin__", annotation)
    is_input = isinstance(kind, type) and issubclass(kind, Input)
    return is_input or any(map(_names_an_input, get_args(annotation)))


def _without_none(value: Any) -> Any:
    """At any depth, so that a new setting that is off changes no old key."""
    if isinstance(value, Mapping):
        return {name: _without_none(item) for name, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_without_none(item) for item in value]
    return value
