"""What each family of models declares about itself, which is known without its toolkit."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from pkgutil import iter_modules
from typing import Literal, cast

from mtadapt.config.schema.training import Architecture, Training
from mtadapt.errors import UserError
from mtadapt.installation import PRETRAINED_FAMILY

Start = Literal["architecture", "checkpoint", "pretrained", "endpoint"]
FAMILY_TRAINING_KEYS = ("fairseq", "lora", "relative_lr")
"""The keys of `training` that a family takes only if it declares them."""


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """The `DECLARATION` in `families/NAME/__init__.py` says what that family can do."""

    starts_from: tuple[Start, ...] = ("architecture",)
    """The config keys that may give a first ancestor. With `architecture`, it is trained here."""
    version: int | None = None
    """Raise it after an edit that changes the family's models, so that they are trained again."""
    recognises: Callable[[Path], bool] | None = None
    """Claims a `pretrained` model by its folder's config, though a plan gave it another family."""
    check_files: Callable[[Path, str], None] | None = None
    """Refuses a `pretrained` model by its folder's config, before its weights are downloaded."""
    training_keys: tuple[str, ...] = ()
    """Those of `FAMILY_TRAINING_KEYS` that its learner heeds."""
    check_training: Callable[[Architecture | None, Training], None] | None = None
    """Raises `UserError`, before any job starts, for settings that the toolkit cannot heed."""
    passes_on_optimizer: bool = False
    """Whether a bundle keeps its optimiser's state, so that a child can carry on from it."""
    must_beat_parent: bool = False
    """Whether a child keeps its parent's weights if no update does better on the dev set."""
    validates_in_int8: bool = False
    """Whether CTranslate2 translates the dev set in int8, as suits large models on a CPU."""
    extends_vocabulary: bool = False
    """Whether a child adds the characters of its corpora to a `pretrained` vocabulary."""
    shrinks: bool = False
    """Whether a model can be cut down, to a `student` or to a short list of pieces."""
    stores_adapters: bool = False
    """Whether a child holds only its change to the first ancestor, and so no converted copy.

    Such a model is too large to be loaded twice, and starts its training as its parent exactly.
    """
    has_encoder: bool = False
    """Whether its models are `Encoder`s. If not, `priming` retrieves fuzzy matches by default."""
    primes_as_in_paper: bool = False
    """Whether `priming: {recipe: paper}` applies. If not, the `fair` recipe is used."""
    export_packages: tuple[str, ...] = ()
    """What an export must install to run the models without CTranslate2."""
    exports_both_forms: bool = False
    """Whether an export holds the checkpoint beside the converted model, so that it can learn."""
    exports_to_transformers: bool = False
    """Whether `mtadapt export --transformers` can write its models."""
    toolkit: str | None = None
    """A module that it needs, and that installing mtadapt does not bring."""
    install: str | None = None
    """The command that installs `toolkit`."""

    @property
    def is_served(self) -> bool:
        """Whether its models are behind a server, and so have no weights here."""
        return "endpoint" in self.starts_from

    @property
    def missing_toolkit(self) -> str | None:
        """The message that names the install line, if the toolkit is not installed."""
        if self.toolkit and not find_spec(self.toolkit):
            return f"{self.toolkit} is missing. Run: {self.install}"
        return None

    def require_toolkit(self) -> None:
        """Raise a `UserError` that names the install line, if the toolkit is not installed."""
        if self.missing_toolkit:
            raise UserError(self.missing_toolkit)


def family_names() -> list[str]:
    """List the folders of `families/`."""
    return [module.name for module in iter_modules(import_module("mtadapt.families").__path__)]


def family_of_files(folder: Path, planned: str = PRETRAINED_FAMILY) -> str:
    """Name a pretrained model's family, which a plan cannot know without the network."""
    for family in family_names():
        recognises = declaration_of(family).recognises
        if recognises and recognises(folder):
            return family
    return planned


def declaration_of(family: str) -> Declaration:
    """Read a family's declaration, which imports nothing heavy."""
    return cast(Declaration, import_module(f"mtadapt.families.{family}").DECLARATION)
