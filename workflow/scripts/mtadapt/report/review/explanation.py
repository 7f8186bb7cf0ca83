"""Every setting of a system, with the place that it comes from."""

import json
from collections.abc import Iterator

from pydantic import BaseModel

from mtadapt.config.origins import Setting, Traced
from mtadapt.config.schema.decoding import Decode
from mtadapt.config.schema.systems import SubwordRecipe, VocabularyRecipe
from mtadapt.config.systems.checks import CHECKPOINT_KEYS, ENDPOINT_KEYS, PRETRAINED_KEYS
from mtadapt.config.systems.system import AnySystem, Ensemble, OutsideSystem, System
from mtadapt.plan.plan import Plan
from mtadapt.store.files import Json

DEFAULT = "default"
_OF_OTHER_KINDS = {"members", "outputs", "matches_of", "checkpoint", "trusted", "pretrained"}
_OF_OTHER_KINDS |= {"endpoint", "from_scratch"}


def explanation(plan: Plan, name: str) -> list[Json]:
    """List each setting of a system, with its value and the place that it comes from."""
    system = plan.systems.get(name, "explain")
    settings = dict(_settings(plan, system).flat())
    if isinstance(system, System):
        for path, value in _in_effect(plan, system).items():
            stated = settings.get(path)
            if value is None:
                settings.pop(path, None)
            elif stated and _as_yaml(stated.value) != _as_yaml(value):
                as_stated = f", as {_as_yaml(stated.value)}" if stated.value else ""
                settings[path] = Setting(value, stated.origin + as_stated)
    return [
        {"setting": path, "value": _as_yaml(setting.value), "from": setting.origin}
        for path, setting in settings.items()
    ]


def _in_effect(plan: Plan, system: System) -> Json:
    """With groups spelt out and defaults filled in. None is for a setting that has no effect."""
    found: Json = {"train": None if system.adapt else system.train, "dev": system.dev}
    retrievers = system.retrievers
    by_key = {"priming": retrievers.priming, "adapt": retrievers.adapting}
    for key, used in (by_key | {"decode": retrievers.decoding}).items():
        found[f"{key}.retriever"] = used and used.method
        found[f"{key}.encoder"] = used and used.encoder
        found[f"{key}.store"] = used and plan.catalogue.expand(used.datastore, used.where)
    found["decode.primed"] = system.priming and bool(retrievers.decoding)
    baseline = plan.evaluations.baseline_of(system)
    found["priming.baseline"] = baseline and baseline.name
    found["epochs_of"] = system.epochs_of or None
    if not retrievers.decoding:
        found["decode.min_sim"] = None
    if system.training.relative_lr:
        found["training.lr"] = None
    for key in {"lora", "relative_lr"}.difference(system.declaration.training_keys):
        found[f"training.{key}"] = None
    if not system.training.average_last:
        found["training.average_every"] = None
    return found


def _settings(plan: Plan, system: AnySystem) -> Traced:
    recipes, direction = plan.systems.recipes, "-".join(system.langs)
    if isinstance(system, Ensemble):
        copied, first = recipes.copied(system.name), system.members[0]
        decode = Traced(decode=_settings(plan, first)["decode"])
        stated = Traced.merged(decode, copied.by_studies, copied.by_user)
        values: Json = {
            "members": [member.name for member in system.members],
            "direction": direction,
        }
        values["decode"] = system.decode.model_dump(include=set(Decode.model_fields))
        return _with_origins(values, stated, f"its first member, {first.name}")
    stated = recipes.traced(system.name)
    stated.setdefault("direction", Setting(direction, "your config: direction"))
    if isinstance(system, OutsideSystem):
        original = system.matches_of
        given = {"matches_of": original.name} if original else {"outputs": system.outputs}
        return _with_origins({"direction": direction, **given}, stated)
    values = recipes.complete(system.name).model_dump(by_alias=True) | {"direction": direction}
    shown = values.keys() - _OF_OTHER_KINDS
    if system.endpoint:
        shown = set(ENDPOINT_KEYS)
    elif not system.is_trained_here:
        shown = set(PRETRAINED_KEYS if system.pretrained else CHECKPOINT_KEYS)
    settings = _with_origins({key: values[key] for key in values if key in shown}, stated)
    if system.is_trained_here:
        settings.update(_of_training(plan, system, stated))
    return settings


def _of_training(
    plan: Plan, system: System, stated: Traced
) -> Iterator[tuple[str, Traced | Setting]]:
    """What the first ancestor fixes, and what follows from other settings."""
    layers, recipes, first = plan.layers, plan.systems.recipes, system.lineage()[0]
    asked, used = _dump(recipes.complete(system.name).training), _dump(system.training)
    cause = "follows from `adapt`" if system.adapt else "follows from `from`"
    implied = Traced.of({name: used[name] for name in used if used[name] != asked[name]}, cause)
    yield "training", Traced.merged(_with_origins(used, stated.part("training")), implied)
    cleaning = layers.cleaning(recipes.owner(system.lineage()[1 if first.pretrained else 0].name))
    if first.pretrained:
        of_parent = f"the pretrained model of {first.name}"
        yield "family", Setting(system.family, of_parent)
        yield from ((key, Setting(None, of_parent)) for key in ("vocabulary", "architecture"))
    else:
        yield from _of_first_ancestor(plan, system)
    yield "cleaning", _with_origins(_dump(system.scope.cleaning), cleaning)


def _of_first_ancestor(plan: Plan, system: System) -> Iterator[tuple[str, Traced | Setting]]:
    layers, recipes, first = plan.layers, plan.systems.recipes, system.lineage()[0]
    root = _with_origins(_dump(recipes.complete(first.name)), recipes.traced(first.name))
    yield "vocabulary", root["vocabulary"]
    if system.architecture:
        yield "architecture", root["architecture"]
        name = recipes.complete(first.name).architecture
        sizes = layers.read(None, "architectures", name)
        yield f"architectures.{name}", _with_origins(system.architecture.in_effect(), sizes)
    else:
        yield "architecture", Setting(None, f"the checkpoint of {first.name}")
    subwords = layers.vocabulary(first.vocabulary)
    if "dictionary" in subwords:
        subwords = subwords.without(Traced.of(_dump(SubwordRecipe()), DEFAULT))
    else:
        learnt = VocabularyRecipe(**subwords.plain())
        values = learnt.model_dump(exclude_none=True) | {"sample": learnt.lines_sampled}
        subwords = _with_origins(
            {name: values[name] for name in values if values[name] != []}, subwords
        )
    yield f"vocabularies.{first.vocabulary}" if first.vocabulary else "subwords", subwords


def _with_origins(values: Json, stated: Traced, otherwise: str = DEFAULT) -> Traced:
    found = Traced()
    for name, value in values.items():
        if isinstance(value, dict) and value:
            found[name] = _with_origins(value, stated.part(name), otherwise)
        else:
            given = stated.get(name)
            found[name] = Setting(value, given.origin if isinstance(given, Setting) else otherwise)
    return found


def _dump(settings: BaseModel) -> Json:
    return settings.model_dump(by_alias=True)


def _as_yaml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).replace('"', "")
