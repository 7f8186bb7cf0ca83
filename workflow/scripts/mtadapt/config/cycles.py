"""Refusing recipes that need themselves."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter

from mtadapt.config.catalogue import Catalogue
from mtadapt.config.layers import Layers
from mtadapt.config.schema.base import Strict, parse
from mtadapt.config.schema.references import references
from mtadapt.config.schema.systems import SystemRecipe
from mtadapt.config.systems.resolving import Systems
from mtadapt.config.systems.variants import Contest
from mtadapt.errors import UserError


def check_for_cycles(
    layers: Layers, catalogue: Catalogue, systems: Systems, contests: Mapping[str, Contest]
) -> None:
    """Refuse a corpus, system or vocabulary that would have to be made before itself."""
    graph = {
        f"corpus {name}": _needs(corpus, f"corpora.{name}", catalogue)
        for name, corpus in catalogue.corpora.items()
    }
    for name in systems.owners:
        where = f"systems.{name}"
        recipe = parse(SystemRecipe, systems.recipes.stated(name).values, where)
        if recipe.like in contests:
            raise UserError(
                f"{where}.like: the settings of '{recipe.like}' are known only once its sweep "
                "has run. Name it under `from`, or name the winning row's system."
            )
        graph[f"system {name}"] = _needs(recipe, where, catalogue)
    for winner, contest in contests.items():
        graph[f"system {winner}"] += [f"system {name}" for name in contest.candidates]
    for _, layer in layers.by_owner():
        for name, vocabulary in layer.vocabularies.items():
            if vocabulary.learn_from:
                graph[f"vocabulary {name}"] = _needs(vocabulary, f"vocabularies.{name}", catalogue)
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        first, *others = reversed(error.args[1])
        raise UserError(
            f"The config has a cycle: {first} needs {', which needs '.join(others)}. "
            "Change a `from`, `like`, `members`, `encoder`, `with` or `train` to break it."
        ) from None


def _needs(recipe: Strict, where: str, catalogue: Catalogue) -> list[str]:
    nodes = []
    for key, names, kind, needed in references(recipe):
        if needed == "first":
            expanded = catalogue.expand(names, f"{where}.{key}") if kind == "corpus" else names
            nodes += [f"{kind} {name}" for name in expanded]
    return nodes
