"""Resolving each system: inheritance from its parent, then the budget, then the user's word."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from mtadapt.encoding.tags import MOST_CORPUS_TAGS, Origin, Tagging, TagScheme
from mtadapt.errors import UserError, unknown
from mtadapt.plan.catalogue import Catalogue, Scope
from mtadapt.plan.layers import USER, Layers
from mtadapt.plan.schema import systems as schema
from mtadapt.plan.schema.base import overlay, parse
from mtadapt.store.files import Json


@dataclass(frozen=True)
class System:
    """A system that we train."""

    name: str
    langs: tuple[str, str]
    parent: "System | None"
    train: list[str]
    dev: list[str]
    scope: Scope
    tags: TagScheme
    origins: list[Origin]
    """One for each corpus of `train`."""
    vocabulary: str | None
    architecture: schema.Architecture
    training: schema.Training
    decode: schema.Decode

    def lineage(self) -> list["System"]:
        """From the first ancestor to the system itself."""
        return [*(self.parent.lineage() if self.parent else []), self]

    def input_tagging(self, origin: Origin) -> Tagging:
        """Tag text to translate like the training corpus that it most resembles."""
        stages = [stage for stage in self.lineage() if stage.tags.levels == self.tags.levels]
        nearest = min(
            (known for stage in reversed(stages) for known in stage.origins),
            key=lambda o: (o.back_translated, o.corpus != origin.corpus, o.domain != origin.domain),
        )
        return self.tags.tagging(nearest)


@dataclass(frozen=True)
class OutsideSystem:
    """Someone else's translations, which are only scored."""

    name: str
    langs: tuple[str, str]
    outputs: dict[str, str]


class Systems:
    def __init__(self, layers: Layers, catalogue: Catalogue) -> None:
        self._layers = layers
        self._catalogue = catalogue
        self.owners: dict[str, str] = {}
        for owner, layer in layers.by_owner():
            for name in layer.systems:
                self.owners.setdefault(name, owner)
        self._resolve = cache(self._resolve_once)

    def get(self, name: str, where: str) -> System | OutsideSystem:
        if name not in self.owners:
            raise UserError(f"{where}: {unknown('system', name, self.owners)}")
        return self._resolve(name)

    def trained(self, name: str, where: str) -> System:
        system = self.get(name, where)
        if isinstance(system, OutsideSystem):
            raise UserError(f"{where}: '{name}' has only `outputs`, and no model. Name another.")
        return system

    def own_keys(self, name: str) -> Json:
        """What the layers say of this system itself, before any inheritance."""
        return overlay(*self._stated(name))

    def _stated(self, name: str) -> tuple[Json, Json]:
        """What the studies say of this system itself, and what the user says."""
        stated = {
            owner: layer.systems[name].stated()
            for owner, layer in self._layers.by_owner()
            if name in layer.systems
        }
        users = stated.pop(USER, {})
        return overlay(*stated.values()), users

    def _inherited(self, name: str) -> tuple[Json, Json]:
        """As `_stated`, with what the ancestors pass down."""
        studys, users = self._stated(name)
        if parent := overlay(studys, users).get("from"):
            parents_studys, parents_users = self._inherited(parent)
            # A change to the parent's data must not override the data that a study gives the child.
            return overlay(parents_studys, studys), overlay(_without(parents_users, studys), users)
        study = self._layers.studies.get(self.owners[name])
        common = (
            {"training": study.training.stated(), "decode": study.decode.stated()} if study else {}
        )
        return overlay(common, studys), users

    def _recipe(self, name: str, fine_tunes: bool) -> schema.System:
        studys, users = self._inherited(name)
        general = []
        for layer in (self._layers.budget, self._layers.user):
            training = overlay(
                layer.training.stated(), layer.fine_tuning.stated() if fine_tunes else {}
            )
            general.append({"training": training, "decode": layer.decode.stated()})
        return parse(schema.System, overlay(studys, *general, users), f"systems.{name}")

    def _resolve_once(self, name: str) -> System | OutsideSystem:
        where = f"systems.{name}"
        parent_name = self.own_keys(name).get("from")
        parent = self.trained(parent_name, f"{where}.from") if parent_name else None
        recipe = self._recipe(name, fine_tunes=parent is not None)
        if recipe.direction is None:
            studied = [other for other, owner in self.owners.items() if owner != USER]
            hint = (
                f" If it overrides a study's: {unknown('system', name, studied)}" if studied else ""
            )
            raise UserError(f"{where}: `direction` is missing, as in `direction: en-fr`.{hint}")
        source, target = recipe.direction.split("-")
        if recipe.outputs:
            if recipe.train:
                raise UserError(f"{where}: give either `outputs` or `train`.")
            return OutsideSystem(name, (source, target), recipe.outputs)
        train = self._catalogue.expand(recipe.train, f"{where}.train")
        dev = [
            corpus
            for corpus in self._catalogue.expand(recipe.dev, f"{where}.dev")
            if self._catalogue[corpus].direction in (None, recipe.direction)
        ]
        for key, names in (("train", train), ("dev", dev)):
            if not names:
                raise UserError(f"{where}: `{key}` must name a corpus for {recipe.direction}.")
        origins = [self._catalogue.origin(corpus) for corpus in train]
        system = System(
            name=name,
            langs=(source, target),
            parent=parent,
            train=train,
            dev=dev,
            scope=self._scope(name, parent, dev),
            tags=_tag_scheme(recipe.tags, origins, parent, where),
            origins=origins,
            vocabulary=recipe.vocabulary,
            architecture=self._architecture(recipe.architecture, where),
            training=recipe.training,
            decode=recipe.decode,
        )
        _check_fits_parent(system, where)
        return system

    def _scope(self, name: str, parent: System | None, dev: list[str]) -> Scope:
        scope = self._catalogue.scope(self.owners[name])
        if parent:
            scope = parent.scope.protecting(scope.protected)
        return scope.protecting(corpus for corpus in dev if self._catalogue[corpus].protect)

    def _architecture(self, name: str, where: str) -> schema.Architecture:
        tables = [layer.architectures for _, layer in self._layers.by_owner()]
        stated = [table[name].stated() for table in tables if name in table]
        if not stated:
            known = {known for table in tables for known in table}
            raise UserError(f"{where}.architecture: {unknown('architecture', name, known)}")
        complete = overlay(schema.Architecture().model_dump(), *stated)
        return parse(schema.Architecture, complete, f"architectures.{name}")


def _without(settings: Json, overridden: Json) -> Json:
    return {k: v for k, v in settings.items() if k not in overridden or isinstance(v, dict)}


def _tag_scheme(
    levels: Sequence[str], origins: list[Origin], parent: System | None, where: str
) -> TagScheme:
    corpora = list(parent.tags.corpora) if parent else []
    if "corpus" in levels:
        corpora += [origin.corpus for origin in origins if not origin.back_translated]
    distinct = tuple(dict.fromkeys(corpora))
    if len(distinct) > MOST_CORPUS_TAGS:
        raise UserError(
            f"{where}: {len(distinct)} corpus tags, where {MOST_CORPUS_TAGS} fit. "
            "Give related corpora the same `tag:`."
        )
    return TagScheme(tuple(sorted(set(levels))), distinct)


def _check_fits_parent(system: System, where: str) -> None:
    if parent := system.parent:
        fields = {"direction": "langs", "vocabulary": "vocabulary", "architecture": "architecture"}
        for key, field in fields.items():
            if getattr(system, field) != getattr(parent, field):
                raise UserError(
                    f"{where}.{key} differs from that of its parent '{parent.name}', whose "
                    "weights it starts from. Remove the key, or remove `from`."
                )
