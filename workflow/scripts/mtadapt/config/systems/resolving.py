"""Resolving each system, and checking that its settings fit together."""

from collections.abc import Sequence
from functools import cache

from mtadapt.config.catalogue import Catalogue
from mtadapt.config.layers import USER, Layers
from mtadapt.config.schema.base import parse
from mtadapt.config.schema.endpoints import Endpoint
from mtadapt.config.schema.pretrained import PretrainedRecipe
from mtadapt.config.schema.systems import SystemDecode, SystemRecipe
from mtadapt.config.schema.training import Architecture, Training
from mtadapt.config.scope import Scope
from mtadapt.config.systems import checks
from mtadapt.config.systems.recipes import Recipes
from mtadapt.config.systems.retrievers import resolve_retrievers
from mtadapt.config.systems.system import (
    AnySystem,
    Ensemble,
    OutsideCheckpoint,
    OutsideSystem,
    System,
    TrainedHere,
    Translating,
)
from mtadapt.encoding.tags import MOST_CORPUS_TAGS, Origin, TagScheme
from mtadapt.errors import UserError, unknown
from mtadapt.store.files import Json


class Systems:
    """Resolves each system by its name, once, or says what is wrong with it."""

    def __init__(self, layers: Layers, catalogue: Catalogue) -> None:
        self._layers = layers
        self._catalogue = catalogue
        self.recipes = Recipes(layers)
        self.owners = self.recipes.owners
        self._resolve = cache(self._resolve_once)
        self.lacks = cache(self._lacks)

    def get(self, name: str, where: str) -> AnySystem:
        self.recipes.require(name, where)
        if lacks := self.lacks(name):
            raise UserError(f"{where}: '{name}' is left out, as it needs {' and '.join(lacks)}.")
        return self._resolve(name)

    def translating(self, name: str, where: str) -> Translating:
        system = self.get(name, where)
        if isinstance(system, OutsideSystem):
            has = "`matches_of`" if system.matches_of else "`outputs`"
            raise UserError(f"{where}: '{name}' has only {has}, and no model. Name another.")
        return system

    def trained(self, name: str, where: str) -> System:
        system = self.translating(name, where)
        if isinstance(system, Ensemble):
            members = ", ".join(member.name for member in system.members)
            raise UserError(f"{where}: '{name}' is an ensemble. Name one model: {members}.")
        return system

    def with_weights(self, name: str, where: str) -> System:
        """Return a system that can be fine-tuned, score a pair, or join an ensemble."""
        system = self.trained(name, where)
        if system.endpoint:
            raise UserError(f"{where}: '{name}' is an `endpoint`, which has no weights here.")
        return system

    def _lacks(self, name: str) -> list[str]:
        """Why a system is left out: the groups that it `needs` and that are empty."""
        if name not in self.owners:
            return []
        stated = self.recipes.copied(name).values
        if members := stated.get("members"):
            lacking = list(filter(None, map(self.lacks, members)))
            return lacking[0] if lacking and len(members) - len(lacking) < 2 else []
        where = f"systems.{name}.needs"
        empty = [
            need for need in stated.get("needs", []) if not self._catalogue.expand([need], where)
        ]
        decode = stated.get("decode", {})
        if decode.get("terms") and not decode.get("glossary") and self.owners[name] != USER:
            empty.append("`decode.glossary`")
        built_on = stated.get("from") or stated.get("matches_of")
        return list(dict.fromkeys([*self.lacks(built_on), *empty]))

    def _resolve_once(self, name: str) -> AnySystem:
        where = f"systems.{name}"
        stated = self.recipes.copied(name).values
        if named := stated.get("members"):
            members = [self.with_weights(m, f"{where}.members") for m in named if not self.lacks(m)]
            checks.check_ensemble(name, stated, members)
            # It decodes as its first member does, unless it says otherwise.
            inherited = members[0].decode.model_dump(include=checks.DECODE_KEYS)
            decode = SystemDecode(**inherited | stated.get("decode", {}))
            return Ensemble(name, members[0].langs, members, decode)
        checks.check_kind(stated, where)
        if stated.get("matches_of"):
            return self._copying(name, stated["matches_of"])
        parent_name = stated.get("from")
        parent = self.with_weights(parent_name, f"{where}.from") if parent_name else None
        recipe = self.recipes.complete(name)
        langs = self._langs(name, recipe.direction)
        users_training = self.recipes.stated(name).by_user.plain().get("training", {})
        if users_training.get("average_every") and not recipe.training.average_last:
            raise UserError(f"{where}.training: `average_every` needs `average_last`. Add it.")
        if recipe.decode.terms and not recipe.decode.glossary:
            raise UserError(f"{where}.decode: `terms` needs `glossary`. Add it.")
        if recipe.outputs:
            return OutsideSystem(name, langs, recipe.outputs)
        train, dev = self._corpora(recipe, "-".join(langs), where)
        origins = [self._catalogue.origin(corpus) for corpus in train]
        origin, architecture = _origin(recipe), None
        if isinstance(origin, TrainedHere):
            architecture = self._architecture(recipe.architecture, where)
        checks.check_family(recipe, self.recipes.start(name), where)
        system = System(
            name=name,
            langs=langs,
            origin=origin,
            parent=parent,
            train=train,
            dev=dev,
            scope=self._scope(name, langs, parent, dev),
            tags=_tag_scheme(recipe.tags, origins, parent, where),
            origins=origins,
            weights=self._weights(name, recipe, train),
            epochs_of=self._epochs_of(recipe, train, f"{where}.epochs_of"),
            vocabulary=parent.vocabulary if parent else recipe.vocabulary,
            family=recipe.family,
            architecture=parent.architecture if parent else architecture,
            training=_training(recipe, parent),
            decode=recipe.decode,
            like=recipe.like,
            priming=recipe.priming,
            adapt=recipe.adapt,
            student=recipe.student,
            retrievers=resolve_retrievers(recipe, where),
        )
        if parent:
            # A study's own choices give way to a parent that the user names.
            users = self.recipes.copied(name).by_user
            differs = {
                "direction": langs != parent.langs,
                "family": system.family != parent.family,
                "vocabulary": "vocabulary" in users and recipe.vocabulary != parent.vocabulary,
                "architecture": "architecture" in users and architecture != parent.architecture,
            }
            checks.check_fits_parent(system, parent, differs)
        return system

    def _copying(self, name: str, original: str) -> OutsideSystem:
        where = f"systems.{name}.matches_of"
        primed = self.trained(original, where)
        if not primed.retrievers.decoding:
            raise UserError(f"{where}: '{original}' is not primed. Name a system with `priming:`.")
        return OutsideSystem(name, primed.langs, {}, primed)

    def _langs(self, name: str, stated: str | None) -> tuple[str, str]:
        direction = self._layers.user.direction_of(stated)
        if direction is None:
            if self.owners[name] != USER:
                raise UserError(f"The study '{self.owners[name]}' needs a `direction`, as en-fr.")
            studied = [other for other, owner in self.owners.items() if owner != USER]
            message = f"systems.{name}: `direction` is missing, as in `direction: en-fr`."
            if studied:
                message += f" If it overrides a study's: {unknown('system', name, studied)}"
            raise UserError(message)
        source, target = direction.split("-")
        return source, target

    def _corpora(
        self, recipe: SystemRecipe, direction: str, where: str
    ) -> tuple[list[str], list[str]]:
        train = self._catalogue.expand(recipe.train, f"{where}.train")
        dev = [
            corpus
            for corpus in self._catalogue.expand(recipe.dev, f"{where}.dev")
            if self._catalogue[corpus].direction in (None, direction)
        ]
        if recipe.checkpoint or recipe.pretrained or recipe.endpoint:
            if recipe.decode.min_sim == "auto" and not dev:
                raise UserError(f"{where}: `decode.min_sim: auto` is chosen on a `dev`. Name one.")
            return train, dev
        if not dev or not (train or recipe.adapt):
            key, named = ("dev", recipe.dev) if train or recipe.adapt else ("train", recipe.train)
            message = f"{where}: `{key}` must name a corpus for {direction}."
            if named:
                message += f" There is none in {' or '.join(named)}."
            if key == "dev" and recipe.decode.min_sim == "auto":
                message += " `decode.min_sim: auto` chooses the threshold on it."
            raise UserError(message)
        return train, dev

    def _weights(self, name: str, recipe: SystemRecipe, train: list[str]) -> dict[str, float]:
        where = f"systems.{name}.weights"
        not_inherited = self.recipes.stated(name).values.get("weights", {})
        weights: dict[str, float] = {}
        for named, weight in recipe.weights.items():
            corpora = [c for c in self._catalogue.expand([named], where) if c in train]
            if named in not_inherited and (recipe.adapt or not corpora):
                raise UserError(f"{where}: '{named}' is not in its `train`. Add it, or remove it.")
            weights |= dict.fromkeys(corpora, weight)
        return weights

    def _epochs_of(self, recipe: SystemRecipe, train: list[str], where: str) -> list[str]:
        corpora = self._catalogue.expand(recipe.epochs_of, where)
        if recipe.epochs_of and not set(corpora) & set(train):
            raise UserError(f"{where}: none of these is in its `train`. Name one that is.")
        return [corpus for corpus in train if corpus in corpora]

    def _scope(
        self, name: str, langs: Sequence[str], parent: System | None, dev: list[str]
    ) -> Scope:
        owner, for_user = self.recipes.owner(name), self.recipes.is_users_model(name)
        scope = self._catalogue.scope(owner, for_user).within(langs)
        if parent and not parent.pretrained:
            scope = parent.scope.protecting(scope.protected)
        return scope.protecting(corpus for corpus in dev if self._catalogue[corpus].protect)

    def _architecture(self, name: str, where: str) -> Architecture:
        self._layers.require("architectures", "architecture", name, f"{where}.architecture")
        stated = self._layers.read(None, "architectures", name).plain()
        return parse(Architecture, Architecture().model_dump() | stated, f"architectures.{name}")


def _origin(recipe: SystemRecipe) -> TrainedHere | OutsideCheckpoint | PretrainedRecipe | Endpoint:
    if isinstance(recipe.pretrained, str) and recipe.pretrained:
        return PretrainedRecipe(name=recipe.pretrained)
    if recipe.checkpoint:
        return OutsideCheckpoint(recipe.checkpoint, recipe.trusted)
    return recipe.endpoint or recipe.pretrained or TrainedHere()


def _training(recipe: SystemRecipe, parent: System | None) -> Training:
    """With the settings that follow from others."""
    changes: Json = {}
    if not (parent and parent.is_trained_here and parent.declaration.passes_on_optimizer):
        # Without a parent it has no effect, so it must not change the key.
        changes["optimizer"] = "reset" if parent else "continue"
    if recipe.adapt:
        # The dev set is of another domain, so it does not choose the checkpoint.
        changes |= {
            "max_epochs": recipe.adapt.epochs,
            "validate_every": recipe.training.max_updates,
        }
    return recipe.training.model_copy(update=changes)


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
