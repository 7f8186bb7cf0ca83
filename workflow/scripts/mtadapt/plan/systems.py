"""Resolving each system, and checking that its settings fit together."""

from collections.abc import Sequence
from functools import cache

from mtadapt.encoding.tags import MOST_CORPUS_TAGS, Origin, TagScheme
from mtadapt.errors import UserError, unknown
from mtadapt.plan.catalogue import Catalogue, Scope
from mtadapt.plan.ensembles import resolve_ensemble
from mtadapt.plan.layers import USER, Layers
from mtadapt.plan.lookups import resolve_lookups
from mtadapt.plan.recipes import Recipes
from mtadapt.plan.schema import systems as schema
from mtadapt.plan.schema.base import overlay, parse
from mtadapt.plan.system import Decoder, Ensemble, OutsideSystem, System
from mtadapt.store.files import Json

_KEYS_OF_A_CHECKPOINT = (
    "checkpoint",
    "trusted",
    "direction",
    "vocabulary",
    "dev",
    "decode",
    "like",
)


class Systems:
    def __init__(self, layers: Layers, catalogue: Catalogue) -> None:
        self._layers = layers
        self._catalogue = catalogue
        self.recipes = Recipes(layers)
        self.owners = self.recipes.owners
        self._resolve = cache(self._resolve_once)
        self.lacks = cache(self._lacks)

    def get(self, name: str, where: str) -> Decoder | OutsideSystem:
        self.recipes.require(name, where)
        if lacks := self.lacks(name):
            raise UserError(f"{where}: '{name}' is left out, as it needs {' and '.join(lacks)}.")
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

    def _lacks(self, name: str) -> list[str]:
        """Why a system is left out: the groups that it `needs` and that are empty."""
        if name not in self.owners:
            return []
        keys = overlay(*self.recipes.copied(name))
        if members := keys.get("members"):
            lacking = list(filter(None, map(self.lacks, members)))
            return lacking[0] if lacking and len(members) - len(lacking) < 2 else []
        where = f"systems.{name}.needs"
        empty = [
            need for need in keys.get("needs", []) if not self._catalogue.expand([need], where)
        ]
        return list(dict.fromkeys([*self.lacks(keys.get("from")), *empty]))

    def _resolve_once(self, name: str) -> Decoder | OutsideSystem:
        where = f"systems.{name}"
        stated = overlay(*self.recipes.copied(name))
        if named := stated.get("members"):
            members = [self.trained(m, f"{where}.members") for m in named if not self.lacks(m)]
            return resolve_ensemble(name, stated, members)
        _check_kind(stated, where)
        parent_name = stated.get("from")
        parent = self.trained(parent_name, f"{where}.from") if parent_name else None
        recipe = self.recipes.complete(name)
        langs = self._langs(name, recipe.direction)
        own_training = self.recipes.stated(name)[1].get("training", {})
        if own_training.get("average_every") and not recipe.training.average_last:
            raise UserError(f"{where}.training: `average_every` needs `average_last`. Add it.")
        if recipe.outputs:
            return OutsideSystem(name, langs, recipe.outputs)
        train, dev = self._corpora(recipe, "-".join(langs), where)
        origins = [self._catalogue.origin(corpus) for corpus in train]
        architecture = None if recipe.checkpoint else self._architecture(recipe.architecture, where)
        system = System(
            name=name,
            langs=langs,
            parent=parent,
            train=train,
            dev=dev,
            scope=self._scope(name, parent, dev),
            tags=_tag_scheme(recipe.tags, origins, parent, where),
            origins=origins,
            weights=self._weights(name, recipe, train),
            vocabulary=parent.vocabulary if parent else recipe.vocabulary,
            architecture=parent.architecture if parent else architecture,
            training=recipe.training,
            decode=recipe.decode,
            like=recipe.like,
            priming=recipe.priming,
            adapt=recipe.adapt,
            lookups=resolve_lookups(recipe, where),
            checkpoint=recipe.checkpoint,
            trusted=recipe.trusted,
        )
        if parent:
            # A study's own choices give way to a parent that the user names.
            users = self.recipes.copied(name)[1]
            differs = {
                "direction": langs != parent.langs,
                "vocabulary": "vocabulary" in users and recipe.vocabulary != parent.vocabulary,
                "architecture": "architecture" in users and architecture != parent.architecture,
            }
            _check_fits_parent(system, parent, differs)
        return system

    def _langs(self, name: str, stated: str | None) -> tuple[str, str]:
        direction = self._layers.user.direction if stated in (None, "reverse") else stated
        if direction is None:
            if self.owners[name] != USER:
                raise UserError(f"The study '{self.owners[name]}' needs a `direction`, as en-fr.")
            studied = [other for other, owner in self.owners.items() if owner != USER]
            hint = (
                f" If it overrides a study's: {unknown('system', name, studied)}" if studied else ""
            )
            raise UserError(
                f"systems.{name}: `direction` is missing, as in `direction: en-fr`.{hint}"
            )
        source, target = direction.split("-")
        return (target, source) if stated == "reverse" else (source, target)

    def _corpora(
        self, recipe: schema.System, direction: str, where: str
    ) -> tuple[list[str], list[str]]:
        train = self._catalogue.expand(recipe.train, f"{where}.train")
        dev = [
            corpus
            for corpus in self._catalogue.expand(recipe.dev, f"{where}.dev")
            if self._catalogue[corpus].direction in (None, direction)
        ]
        for key, names in (("train", train), ("dev", dev)):
            if not names and not recipe.checkpoint:
                named = " or ".join(getattr(recipe, key))
                raise UserError(
                    f"{where}: `{key}` must name a corpus for {direction}."
                    + (named and f" There is none in {named}.")
                )
        return train, dev

    def _weights(self, name: str, recipe: schema.System, train: list[str]) -> dict[str, float]:
        where, own = f"systems.{name}.weights", self.recipes.own_keys(name).get("weights", {})
        weights: dict[str, float] = {}
        for named, weight in recipe.weights.items():
            corpora = [c for c in self._catalogue.expand([named], where) if c in train]
            if named in own and (recipe.adapt or not corpora):
                raise UserError(f"{where}: '{named}' is not in its `train`. Add it, or remove it.")
            weights |= dict.fromkeys(corpora, weight)
        return weights

    def _scope(self, name: str, parent: System | None, dev: list[str]) -> Scope:
        scope = self._catalogue.scope(self.recipes.owner(name))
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


def _check_kind(stated: Json, where: str) -> None:
    for key in ("adapt", "outputs"):
        if stated.get(key) and stated.get("train"):
            raise UserError(f"{where}: give either `{key}` or `train`.")
    if stated.get("outputs") and stated.get("seeds"):
        raise UserError(f"{where}: `outputs` are only scored, so remove `seeds`.")
    if stated.get("checkpoint"):
        if misplaced := [key for key in stated if key not in _KEYS_OF_A_CHECKPOINT]:
            raise UserError(
                f"{where}.{misplaced[0]}: a `checkpoint` is used as it is. "
                "Give the key to a system that is fine-tuned `from` it."
            )
        if not stated.get("vocabulary"):
            raise UserError(
                f"{where}: `vocabulary` is missing. Name an entry of `vocabularies` that has the "
                "checkpoint's `dictionary`, and its `sentencepiece` model or `bpe_codes`."
            )


def _check_fits_parent(system: System, parent: System, differs: dict[str, bool]) -> None:
    where = f"systems.{system.name}"
    for key in filter(differs.get, differs):
        raise UserError(
            f"{where}.{key} differs from that of its parent '{parent.name}', whose "
            "weights it starts from. Remove the key, or remove `from`."
        )
    ours, theirs = (s.training.fairseq_options.get("optimizer", "adam") for s in (system, parent))
    if ours != theirs and system.training.optimizer == "continue" and not parent.checkpoint:
        raise UserError(
            f"{where}.training: {ours} cannot carry on from the {theirs} of '{parent.name}'. "
            "Add `optimizer: reset`."
        )
