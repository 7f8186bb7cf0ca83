"""What each system says: inheritance from its parent, then the budget, then the user's word."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

from mtadapt.config.families import FAMILY_TRAINING_KEYS, declaration_of, family_names
from mtadapt.config.layers import BUDGET, DEFAULTS, USER, Layers
from mtadapt.config.origins import Setting, Traced
from mtadapt.config.schema.base import parse
from mtadapt.config.schema.systems import SystemRecipe
from mtadapt.config.systems import study_parents
from mtadapt.config.systems.retrievers import with_priming_defaults
from mtadapt.errors import UserError, require_known
from mtadapt.installation import DEFAULT_FAMILY, ENDPOINT_FAMILY, PRETRAINED_FAMILY
from mtadapt.store.files import Json

_NOT_INHERITED = Traced.of(
    dict.fromkeys(
        ["like", "adapt", "student", "weights", "epochs_of", "checkpoint", "trusted", "pretrained"]
    ),
    "",
)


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
        return Statement(
            self.by_studies.without(_NOT_INHERITED), self.by_user.without(_NOT_INHERITED)
        )


class Recipes:
    """Merges all that the layers, its ancestors and its original say of each system."""

    def __init__(self, layers: Layers) -> None:
        self._layers, self._families = layers, family_names()
        self._added: dict[str, Traced] = {}
        self.owners: dict[str, str] = {}
        for owner, layer in layers.by_owner():
            for name in layer.systems:
                self.owners.setdefault(name, owner)
        self.stated = cache(self._stated)
        """What the layers say of a system itself."""
        self._alike = cache(self._over_its_original)
        self._inherited = cache(self._over_its_ancestors)
        self.copied = cache(self._copied)
        """The same, over the system that it is `like`, and with any parent of its study."""

    def add_study_parents(self, lacks: Callable[[str], list[str]]) -> None:
        """`lacks` tells why a system is left out."""
        parents = {name: self.copied(name).values.get("from") for name in list(self.owners)}
        taken = {
            parent for name, parent in parents.items() if parent in self._added and not lacks(name)
        }
        study_parents.check_used(self._layers.user, self._added, taken)

    def require(self, name: str, where: str) -> None:
        require_known("system", name, self.owners, where)

    def add(self, name: str, values: Json, where: str, origin: str = "") -> None:
        """Define a system that no layer lists, such as one that a seed or a sweep stands for."""
        if name in self.owners and self._added.get(name, Traced()).plain() != values:
            raise UserError(f"{where} makes a system '{name}', but that name is taken. Rename one.")
        self._added[name] = Traced.of(values, origin or f"made by {where}")
        self.owners[name] = USER

    def owner(self, name: str) -> str:
        """A copy is cleaned and trained as its original is, and so can share its model."""
        like = self.stated(name).values.get("like")
        return self.owner(like) if like else self.owners[name]

    def is_users_model(self, name: str) -> bool:
        """Whether the user asks for this training, and not for a further run or use of a study's.

        A copy that only decodes in its own way must share its original's model. So must the
        seeds and the points of a sweep share their text with the system that they are set against.
        """
        stated = self.stated(name).values
        like = stated.get("like")
        is_users = self.owners[name] == USER and name not in self._added
        if is_users and stated.keys() - {"like", "decode"}:
            return True
        return self.is_users_model(like) if like else is_users

    def complete(self, name: str) -> SystemRecipe:
        """Give every setting, with the defaults that follow from the system's family."""
        where = f"systems.{name}"
        values = {**self.traced(name).plain(), "family": self._family(name)}
        return with_priming_defaults(parse(SystemRecipe, values, where), where)

    def start(self, name: str) -> str:
        """Name the key that gives the system's first ancestor its model."""
        stated = self.copied(self._first_ancestor(name)).values
        return next(filter(stated.get, ("endpoint", "pretrained", "checkpoint")), "architecture")

    def traced(self, name: str) -> Traced:
        """Every setting that is not a default, with its origin."""
        inherited = self._inherited(name)
        if self.start(name) == "pretrained":
            settings = Traced.merged(*map(_with_one_rate, self._for_pretrained(name, inherited)))
        else:
            settings = Traced.merged(*self._from_scratch(name, inherited))
        seeds = settings.get("seeds")
        if isinstance(seeds, Setting) and seeds.value:
            first = Traced.of({"training": {"seed": seeds.value[0]}}, seeds.origin)
            return Traced.merged(settings, first)
        return settings

    def _from_scratch(self, name: str, inherited: Statement) -> list[Traced]:
        read, general = self._layers.read, []
        for owner in (BUDGET, USER):
            training = Traced.merged(
                read([owner], "training"),
                read([owner], "study_training", self.owner(self._first_ancestor(name))),
                read([owner] if inherited.values.get("from") else [], "fine_tuning"),
            )
            general.append(Traced(training=training, decode=read([owner], "decode")))
        return [inherited.by_studies, *general, inherited.by_user]

    def _for_pretrained(self, name: str, inherited: Statement) -> list[Traced]:
        """The budgets' other schedules are for small new models, and would wreck this one."""
        read, heeded = self._layers.read, declaration_of(self._family(name)).training_keys
        unheeded = Traced.of({key: None for key in FAMILY_TRAINING_KEYS if key not in heeded}, "")
        sections = ("training", "fine_tuning", "pretrained_training")
        return [
            Traced(training=read([DEFAULTS, BUDGET], "pretrained_training").without(unheeded)),
            inherited.by_studies,
            *(Traced(training=read([USER], key).without(unheeded)) for key in sections),
            Traced(decode=read([BUDGET, USER], "decode")),
            inherited.by_user,
        ]

    def _family(self, name: str) -> str:
        by_start = {"pretrained": PRETRAINED_FAMILY, "endpoint": ENDPOINT_FAMILY}
        default = by_start.get(self.start(name), DEFAULT_FAMILY)
        family: str = self._inherited(name).values.get("family", default)
        require_known("family", family, self._families, f"systems.{name}.family")
        return family

    def _stated(self, name: str) -> Statement:
        others = [owner for owner, _ in self._layers.by_owner() if owner != USER]
        by_user = self._added.get(name) or self._layers.read([USER], "systems", name)
        values = by_user.plain()
        if "seed" in values.get("training", {}):
            if values.get("seeds"):
                raise UserError(f"systems.{name}: give either `seeds` or `training.seed`.")
            by_user = Traced(
                by_user, seeds=Setting([], dict(by_user.flat())["training.seed"].origin)
            )
        return Statement(self._layers.read(others, "systems", name), by_user)

    def _copied(self, name: str) -> Statement:
        alike = self._alike(name)
        recipe = study_parents.parent_recipe(alike.values, self._layers.user)
        if not recipe or self.owner(name) not in self._layers.studies:
            return alike
        parent = study_parents.parent_name(recipe["direction"])
        self.add(parent, recipe, "`pretrained`", study_parents.ORIGIN)
        descent = Traced.of({"from": parent}, study_parents.ORIGIN)
        return Statement(Traced.merged(alike.by_studies, descent), alike.by_user)

    def _over_its_original(self, name: str) -> Statement:
        if like := self.stated(name).values.get("like"):
            self.require(like, f"systems.{name}.like")
            return self.stated(name).over(self._alike(like))
        return self.stated(name)

    def _first_ancestor(self, name: str) -> str:
        parent = self.copied(name).values.get("from")
        return self._first_ancestor(parent) if parent else name

    def _over_its_ancestors(self, name: str) -> Statement:
        """As `copied`, with what the ancestors pass down."""
        copied = self.copied(name)
        if parent := copied.values.get("from"):
            self.require(parent, f"systems.{name}.from")
            return copied.over(self._inherited(parent).passed_down())
        study = [owner for owner in self._layers.studies if owner == self.owner(name)]
        training = "pretrained_training" if copied.values.get("pretrained") else "training"
        read = self._layers.read
        common = Traced(training=read(study, training), decode=read(study, "decode"))
        return copied.over(Statement(common, Traced()))


def _with_one_rate(layer: Traced) -> Traced:
    """A layer that gives `lr` means it, whatever `relative_lr` the layers beneath it give."""
    rate = layer.part("training").get("lr")
    if isinstance(rate, Setting):
        return Traced.merged(Traced.of({"training": {"relative_lr": None}}, rate.origin), layer)
    return layer
