"""The top level of a config file."""

from typing import Annotated, Any

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from mtadapt.config.schema.base import Direction, Name, Strict
from mtadapt.config.schema.corpora import Cleaning, LanguageId, Section
from mtadapt.config.schema.decoding import Decode
from mtadapt.config.schema.pretrained import StatedPretrained
from mtadapt.config.schema.references import Refers
from mtadapt.config.schema.site import Site
from mtadapt.config.schema.systems import SubwordRecipe, SystemRecipe, VocabularyRecipe
from mtadapt.config.schema.training import Architecture, Training


class Resources(Strict):
    """Where and how jobs run. Only the shards and a stated precision are part of any key."""

    threads: PositiveInt = 1
    gpus: NonNegativeInt = 1
    nodes: PositiveInt = 1
    cpu_fallback: bool = False
    mixed_precision: bool | None = None
    fast_path: bool | None = None
    cpu_workers: PositiveInt = 1
    shards: PositiveInt = 2
    shard_keys: int = Field(default=500_000, ge=1, le=500_000)
    save_every_minutes: PositiveFloat = 15


class Layer(Strict):
    """Corpora and tables are checked once all layers are merged, as an override is partial."""

    corpora: dict[Name, dict[str, Any]] = {}
    groups: dict[Name, list[Name]] = {}
    corpus_defaults: dict[Name, dict[str, Any]] = {}
    systems: dict[Name, SystemRecipe] = {}
    tables: dict[Name, dict[str, Any]] = {}
    metrics: dict[Name, dict[str, Any]] = {}
    vocabularies: dict[Name, VocabularyRecipe] = {}
    architectures: dict[Name, Architecture] = {}
    language_ids: dict[Name, LanguageId] = {}
    cleaning: Cleaning = Cleaning()
    subwords: SubwordRecipe = SubwordRecipe()
    training: Training = Training()
    fine_tuning: Training = Training()
    pretrained_training: Training = Training()
    decode: Decode = Decode()
    resources: Resources = Resources()

    @model_validator(mode="before")
    @classmethod
    def _skip_empty_keys(cls, data: Any) -> Any:
        """A key whose entries are all commented out reads as null."""
        if not isinstance(data, dict):
            return data
        return {k: v for k, v in data.items() if v is not None or k not in cls.model_fields}


class Study(Layer):
    protect: Annotated[list[Name], Refers("corpus")] = []
    on_request: bool = False
    """Left out unless `studies` names it."""
    budgets: dict[Name, Layer] = {}
    """What the study says otherwise at a budget."""


class Data(Layer):
    borrow: dict[str, list[Name]] = {}
    """Corpora and groups that another file of `data/` defines."""


class Budget(Layer):
    study_training: dict[Name, Training] = {}
    """Laid over `training` for the systems of one study."""


class Config(Layer):
    data: str = "demo"
    budget: str = "laptop"
    studies: list[str] | None = None
    direction: Direction | None = None
    pretrained: str | dict[Direction, StatedPretrained] | None = None
    sentence_model: str = "sentence-transformers/LaBSE"
    sentence_model_int8: bool = False
    site: Site = Site()
    without: Annotated[list[Name], Refers("corpus", needed="never")] = []
    mirror: str | None = None
    headings: dict[str, Section] = {}
    # Snakemake reads this one itself.
    pathvars: dict[str, str] = {}

    def direction_of(self, stated: str | None) -> str | None:
        """Resolve a system's `direction`, which may be missing or `reverse`."""
        if stated == "reverse":
            return self.direction and "-".join(reversed(self.direction.split("-")))
        return stated or self.direction

    @model_validator(mode="before")
    @classmethod
    def _choose_budget(cls, data: Any) -> Any:
        """The demo's models can learn only its synthetic text."""
        if not isinstance(data, dict) or data.get("budget") is not None:
            return data
        corpora = data.get("corpora")
        recipes = corpora.values() if isinstance(corpora, dict) else ()
        has_files = any(isinstance(r, dict) and r.keys() & {"path", "url"} for r in recipes)
        is_demo = data.get("data") in (None, "demo") and not has_files
        return {**data, "budget": "demo" if is_demo else "laptop"}
