"""What each system says: inheritance from its parent, then the budget, then the user's word."""

from dataclasses import dataclass
from functools import cache, cached_property

from mtadapt.config.layers import BUDGET, USER, Layers
from mtadapt.config.origins import Setting, Traced
from mtadapt.config.schema.base import parse
from mtadapt.config.schema.systems import SystemRecipe
from mtadapt.errors import UserError, unknown
from mtadapt.store.files import Json

_NOT_INHERITED = Traced.of(dict.fromkeys(["like", "adapt", "weights", "checkpoint", "trusted"]), "")


@dataclass(frozen=True)
class Statement:
    """What is said of a system. The budget overrides the studies, and the user both."""

    by_studies: Traced
    by_user: Traced

    @cached_property
    def values(self) -> Json:
        return Traced.merged(self.by_studies, self.by_user).plain()

    def over(self, base: "Statement") -> "Statement":
        # The user's change to the base must not override what a study gives this system itself.
        return Statement(
            Traced.merged(base.by_studies, self.by_studies),
            Traced.merged(base.by_user.without(self.by_studies), self.by_user),
        )

    def passed_down(self) -> "Statement":
        return Statement(*(own.without(_NOT_INHERITED) for own in (self.by_studies, self.by_user)))


class Recipes:
    def __init__(self, layers: Layers) -> None:
        self._layers = layers
        self._added: dict[str, Traced] = {}
        self.owners: dict[str, str] = {}
        for owner, layer in layers.by_owner():
            for name in layer.systems:
                self.owners.setdefault(name, owner)
        self.own = cache(self._own)
        """What the layers say of a system itself."""
        self.copied = cache(self._copied)
        """The same, over the system that it is `like`."""

    def require(self, name: str, where: str) -> None:
        if name not in self.owners:
            raise UserError(f"{where}: {unknown('system', name, self.owners)}")

    def add(self, name: str, values: Json, where: str, origin: str) -> None:
        """For the systems that seeds and sweeps stand for."""
        if name in self.owners and self._added.get(name, Traced()).plain() != values:
            raise UserError(f"{where} makes a system '{name}', but that name is taken. Rename one.")
        self._added[name], self.owners[name] = Traced.of(values, origin), USER

    def owner(self, name: str) -> str:
        """A copy is cleaned and trained as its original is, and so can share its model."""
        like = self.own(name).values.get("like")
        return self.owner(like) if like else self.owners[name]

    def complete(self, name: str) -> SystemRecipe:
        return parse(SystemRecipe, self.traced(name).plain(), f"systems.{name}")

    def traced(self, name: str) -> Traced:
        """Every setting that is not a default, with its origin."""
        inherited, read = self._inherited(name), self._layers.read
        general = []
        for owner in (BUDGET, USER):
            training = Traced.merged(
                read([owner], "training"),
                read([owner], "study_training", self._first_owner(name)),
                read([owner] if inherited.values.get("from") else [], "fine_tuning"),
            )
            general.append(Traced(training=training, decode=read([owner], "decode")))
        settings = Traced.merged(inherited.by_studies, *general, inherited.by_user)
        if isinstance(seeds := settings.get("seeds"), Setting) and seeds.value:
            first = Traced.of({"training": {"seed": seeds.value[0]}}, seeds.origin)
            return Traced.merged(settings, first)
        return settings

    def _own(self, name: str) -> Statement:
        others = [owner for owner, _ in self._layers.by_owner() if owner != USER]
        by_user = self._added.get(name) or self._layers.read([USER], "systems", name)
        if "seed" in (values := by_user.plain()).get("training", {}):
            if values.get("seeds"):
                raise UserError(f"systems.{name}: give either `seeds` or `training.seed`.")
            by_user = Traced(
                by_user, seeds=Setting([], dict(by_user.flat())["training.seed"].origin)
            )
        return Statement(self._layers.read(others, "systems", name), by_user)

    def _copied(self, name: str) -> Statement:
        if like := self.own(name).values.get("like"):
            self.require(like, f"systems.{name}.like")
            return self.own(name).over(self.copied(like))
        return self.own(name)

    def _first_owner(self, name: str) -> str:
        """That of the system's first ancestor."""
        parent = self.copied(name).values.get("from")
        return self._first_owner(parent) if parent else self.owner(name)

    def _inherited(self, name: str) -> Statement:
        """As `copied`, with what the ancestors pass down."""
        copied = self.copied(name)
        if parent := copied.values.get("from"):
            self.require(parent, f"systems.{name}.from")
            return copied.over(self._inherited(parent).passed_down())
        study = [owner for owner in self._layers.studies if owner == self.owner(name)]
        common = Traced({part: self._layers.read(study, part) for part in ("training", "decode")})
        return copied.over(Statement(common, Traced()))
