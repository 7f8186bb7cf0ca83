"""Resolving each system: inheritance from its parent, then the budget, then the user's word."""

from collections.abc import Sequence
from functools import cache

from mtadapt.encoding.tags import MOST_CORPUS_TAGS, Origin, TagScheme
from mtadapt.errors import UserError, unknown
from mtadapt.plan.catalogue import Catalogue, Scope
from mtadapt.plan.ensembles import resolve_ensemble
from mtadapt.plan.layers import USER, Layers
from mtadapt.plan.lookups import resolve_lookups
from mtadapt.plan.schema import systems as schema
from mtadapt.plan.schema.base import overlay, parse
from mtadapt.plan.system import Decoder, Ensemble, OutsideSystem, System
from mtadapt.store.files import Json

_NOT_INHERITED = ("like", "adapt")


class Systems:
    def __init__(self, layers: Layers, catalogue: Catalogue) -> None:
        self._layers = layers
        self._catalogue = catalogue
        self.owners: dict[str, str] = {}
        for owner, layer in layers.by_owner():
            for name in layer.systems:
                self.owners.setdefault(name, owner)
        self._resolve = cache(self._resolve_once)

    def get(self, name: str, where: str) -> Decoder | OutsideSystem:
        if name not in self.owners:
            raise UserError(f"{where}: {unknown('system', name, self.owners)}")
        return self._resolve(name)

    def decoder(self, name: str, where: str) -> Decoder:
        system = self.get(name, where)
        if isinstance(system, OutsideSystem):
            raise UserError(f"{where}: '{name}' has only `outputs`, and no model. Name another.")
        return system

    def trained(self, name: str, where: str) -> System:
        system = self.decoder(name, where)
        if isinstance(system, Ensemble):
            members = ", ".join(member.name for member in system.members)
            raise UserError(f"{where}: '{name}' is an ensemble. Name one model: {members}.")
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

    def _copied(self, name: str) -> tuple[Json, Json]:
        """As `_stated`, laid over the system that it is `like`."""
        if like := self.own_keys(name).get("like"):
            self.decoder(like, f"systems.{name}.like")
            return _laid_over(self._copied(like), self._stated(name))
        return self._stated(name)

    def _owner(self, name: str) -> str:
        """A copy is cleaned and trained as its original is, and so can share its model."""
        like = self.own_keys(name).get("like")
        return self._owner(like) if like else self.owners[name]

    def _first_owner(self, name: str) -> str:
        """That of the system's first ancestor."""
        parent = overlay(*self._copied(name)).get("from")
        return self._first_owner(parent) if parent else self._owner(name)

    def _inherited(self, name: str) -> tuple[Json, Json]:
        """As `_copied`, with what the ancestors pass down."""
        studys, users = self._copied(name)
        if parent := overlay(studys, users).get("from"):
            parents_studys, parents_users = (
                {key: value for key, value in keys.items() if key not in _NOT_INHERITED}
                for keys in self._inherited(parent)
            )
            return _laid_over((parents_studys, parents_users), (studys, users))
        study = self._layers.studies.get(self._owner(name))
        common = (
            {"training": study.training.stated(), "decode": study.decode.stated()} if study else {}
        )
        return overlay(common, studys), users

    def _recipe(self, name: str, fine_tunes: bool) -> schema.System:
        studys, users = self._inherited(name)
        general = []
        budget = self._layers.budget
        for_study = budget.study_training.get(self._first_owner(name), schema.Training()).stated()
        for layer, more in ((budget, for_study), (self._layers.user, {})):
            training = overlay(
                layer.training.stated(), more, layer.fine_tuning.stated() if fine_tunes else {}
            )
            general.append({"training": training, "decode": layer.decode.stated()})
        return parse(schema.System, overlay(studys, *general, users), f"systems.{name}")

    def _resolve_once(self, name: str) -> Decoder | OutsideSystem:
        where = f"systems.{name}"
        stated = overlay(*self._copied(name))
        if named := stated.get("members"):
            members = [self.trained(member, f"{where}.members") for member in named]
            return resolve_ensemble(name, stated, members)
        if stated.get("adapt") and stated.get("train"):
            raise UserError(f"{where}: give either `adapt` or `train`.")
        parent_name = stated.get("from")
        parent = self.trained(parent_name, f"{where}.from") if parent_name else None
        recipe = self._recipe(name, fine_tunes=parent is not None)
        if recipe.direction is None:
            studied = [other for other, owner in self.owners.items() if owner != USER]
            hint = (
                f" If it overrides a study's: {unknown('system', name, studied)}" if studied else ""
            )
            raise UserError(f"{where}: `direction` is missing, as in `direction: en-fr`.{hint}")
        source, target = recipe.direction.split("-")
        own_training = self._stated(name)[1].get("training", {})
        if own_training.get("average_every") and not recipe.training.average_last:
            raise UserError(f"{where}.training: `average_every` needs `average_last`. Add it.")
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
            like=recipe.like,
            priming=recipe.priming,
            adapt=recipe.adapt,
            lookups=resolve_lookups(recipe, where),
        )
        _check_fits_parent(system, where)
        return system

    def _scope(self, name: str, parent: System | None, dev: list[str]) -> Scope:
        scope = self._catalogue.scope(self._owner(name))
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


def _laid_over(base: tuple[Json, Json], own: tuple[Json, Json]) -> tuple[Json, Json]:
    """Each pair is what the studies say, then what the user says."""
    # The user's change to the base must not override what a study gives this system itself.
    return overlay(base[0], own[0]), overlay(_without(base[1], own[0]), own[1])


def _without(settings: Json, overridden: Json) -> Json:
    return {
        key: _without(value, overridden[key]) if key in overridden else value
        for key, value in settings.items()
        if key not in overridden or (isinstance(value, dict) and isinstance(overridden[key], dict))
    }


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
