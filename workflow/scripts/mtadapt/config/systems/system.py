"""A system, with every setting resolved. Each name is resolved once, into one object."""

from dataclasses import dataclass, replace

from mtadapt.config.families import Declaration, declaration_of
from mtadapt.config.schema.endpoints import Endpoint
from mtadapt.config.schema.pretrained import PretrainedRecipe
from mtadapt.config.schema.retrieval import Adapt, Priming
from mtadapt.config.schema.systems import Student, SystemDecode
from mtadapt.config.schema.training import Architecture, Training
from mtadapt.config.scope import Scope
from mtadapt.config.systems.retrievers import Retrievers
from mtadapt.encoding.tags import Origin, Tagging, TagScheme
from mtadapt.errors import UserError


@dataclass(frozen=True)
class TrainedHere:
    """The origin of a model that we train, from scratch or from its parent."""


@dataclass(frozen=True)
class OutsideCheckpoint:
    path: str
    trusted: bool


@dataclass(frozen=True, eq=False)
class System:
    """A system with one model, which we train unless it comes from elsewhere."""

    name: str
    langs: tuple[str, str]
    origin: TrainedHere | OutsideCheckpoint | PretrainedRecipe | Endpoint
    parent: "System | None"
    train: list[str]
    dev: list[str]
    scope: Scope
    tags: TagScheme
    origins: list[Origin]
    """One for each corpus of `train`."""
    weights: dict[str, float]
    epochs_of: list[str]
    vocabulary: str | None
    family: str
    architecture: Architecture | None
    """None if it is that of a model from elsewhere."""
    training: Training
    decode: SystemDecode
    like: str | None
    priming: Priming | None
    adapt: Adapt | None
    student: Student | None
    retrievers: Retrievers

    @property
    def declaration(self) -> Declaration:
        return declaration_of(self.family)

    @property
    def is_trained_here(self) -> bool:
        return isinstance(self.origin, TrainedHere)

    @property
    def pretrained(self) -> PretrainedRecipe | None:
        return self.origin if isinstance(self.origin, PretrainedRecipe) else None

    @property
    def endpoint(self) -> Endpoint | None:
        return self.origin if isinstance(self.origin, Endpoint) else None

    @property
    def published_name(self) -> str | None:
        """That of a model whose training text is unknown, and so cannot be audited."""
        if self.endpoint:
            return self.endpoint.model
        return self.pretrained.name if self.pretrained else None

    @property
    def model_file(self) -> str:
        """The file of its bundle that stands for the whole model among the targets."""
        return "bundle.json" if self.endpoint else "model.pt"

    @property
    def members(self) -> list["System"]:
        return [self]

    @property
    def shaped_by(self) -> "System":
        """The nearest student in its lineage, or else the first ancestor."""
        return self.parent.shaped_by if self.parent and not self.student else self

    def lineage(self) -> list["System"]:
        """From the first ancestor to the system itself."""
        return [*(self.parent.lineage() if self.parent else []), self]

    def input_tagging(self, origin: Origin) -> Tagging:
        """Tag text to translate like the real training corpus that it most resembles."""
        return self.datastore_tagging(replace(origin, back_translated=False))

    def datastore_tagging(self, origin: Origin) -> Tagging:
        """A datastore may hold corpora that were never trained on, and so have no tags."""
        ancestors = [
            ancestor for ancestor in self.lineage() if ancestor.tags.levels == self.tags.levels
        ]
        nearest = min(
            (known for ancestor in reversed(ancestors) for known in ancestor.origins),
            key=lambda known: (
                known.back_translated != origin.back_translated,
                known.corpus != origin.corpus,
                known.domain != origin.domain,
            ),
            default=origin,
        )
        return self.tags.tagging(nearest)


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Systems that decode together. It is never primed."""

    name: str
    langs: tuple[str, str]
    members: list[System]
    decode: SystemDecode
    retrievers = Retrievers()

    def lineage(self) -> list[System]:
        return [ancestor for member in self.members for ancestor in member.lineage()]

    def input_tagging(self, origin: Origin) -> Tagging:
        first, *others = self.members
        for other in others:
            if other.input_tagging(origin) != first.input_tagging(origin):
                raise UserError(
                    f"systems.{self.name}.members: '{first.name}' and '{other.name}' would tag "
                    f"'{origin.corpus}' differently (their `tags` are {list(first.tags.levels)} "
                    f"and {list(other.tags.levels)}), but members read one input. "
                    "Give them the same `tags` and corpora."
                )
        return first.input_tagging(origin)


Translating = System | Ensemble
"""What can translate new text."""


@dataclass(frozen=True, eq=False)
class OutsideSystem:
    """Someone else's translations, or a system's nearest matches, which are only scored."""

    name: str
    langs: tuple[str, str]
    outputs: dict[str, str]
    matches_of: System | None = None

    def lineage(self) -> list[System]:
        return []


AnySystem = Translating | OutsideSystem
