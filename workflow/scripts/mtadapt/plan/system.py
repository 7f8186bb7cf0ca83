"""A system, with every setting resolved."""

from dataclasses import dataclass, replace

from mtadapt.encoding.tags import Origin, Tagging, TagScheme
from mtadapt.errors import UserError
from mtadapt.plan.catalogue import Scope
from mtadapt.plan.lookups import Lookups
from mtadapt.plan.schema import systems as schema
from mtadapt.plan.schema.retrieval import Adapt, Priming


@dataclass(frozen=True)
class System:
    """A system with one model, which we train unless it has a `checkpoint`."""

    name: str
    langs: tuple[str, str]
    parent: "System | None"
    train: list[str]
    dev: list[str]
    scope: Scope
    tags: TagScheme
    origins: list[Origin]
    """One for each corpus of `train`."""
    weights: dict[str, float]
    vocabulary: str | None
    architecture: schema.Architecture | None
    """None if it is that of a checkpoint from elsewhere."""
    training: schema.Training
    decode: schema.SystemDecode
    like: str | None
    priming: Priming | None
    adapt: Adapt | None
    lookups: Lookups
    checkpoint: str | None = None
    trusted: bool = False

    @property
    def members(self) -> list["System"]:
        return [self]

    def lineage(self) -> list["System"]:
        """From the first ancestor to the system itself."""
        return [*(self.parent.lineage() if self.parent else []), self]

    def input_tagging(self, origin: Origin) -> Tagging:
        """Tag text to translate like the real training corpus that it most resembles."""
        return self.store_tagging(replace(origin, back_translated=False))

    def store_tagging(self, origin: Origin) -> Tagging:
        """A store may hold corpora that were not trained on, whose own tags would mean nothing."""
        stages = [stage for stage in self.lineage() if stage.tags.levels == self.tags.levels]
        nearest = min(
            (known for stage in reversed(stages) for known in stage.origins),
            key=lambda known: (
                known.back_translated != origin.back_translated,
                known.corpus != origin.corpus,
                known.domain != origin.domain,
            ),
            default=origin,
        )
        return self.tags.tagging(nearest)


@dataclass(frozen=True)
class Ensemble:
    """Systems that decode together. It is never primed."""

    name: str
    langs: tuple[str, str]
    members: list[System]
    decode: schema.SystemDecode
    lookups: Lookups

    def lineage(self) -> list[System]:
        return [stage for member in self.members for stage in member.lineage()]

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


Decoder = System | Ensemble


@dataclass(frozen=True)
class OutsideSystem:
    """Someone else's translations, which are only scored."""

    name: str
    langs: tuple[str, str]
    outputs: dict[str, str]
