"""Refusing recipes that need themselves."""

from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from mtadapt.config.catalogue import Catalogue
from mtadapt.config.layers import Layers
from mtadapt.config.systems.resolving import Systems
from mtadapt.config.systems.variants import Contest
from mtadapt.errors import UserError
from mtadapt.store.files import Json


def check_for_cycles(
    layers: Layers, catalogue: Catalogue, systems: Systems, contests: Mapping[str, Contest]
) -> None:
    graph = {f"corpus {name}": list(_corpus_needs(name, catalogue)) for name in catalogue.corpora}
    for name in systems.owners:
        graph[f"system {name}"] = list(
            _system_needs(name, systems.recipes.own(name).values, catalogue)
        )
    for winner, contest in contests.items():
        graph[f"system {winner}"] += [f"system {name}" for name in contest.candidates]
    for name in systems.owners:
        if (like := systems.recipes.own(name).values.get("like")) in contests:
            raise UserError(
                f"systems.{name}.like: the settings of '{like}' are known only once its sweep "
                "has run. Name it under `from`, or name the winning row's system."
            )
    for _, layer in layers.by_owner():
        for name, vocabulary in layer.vocabularies.items():
            if vocabulary.learn_from:
                where = f"vocabularies.{name}.learn_from"
                graph[f"vocabulary {name}"] = _nodes(vocabulary.learn_from, where, catalogue)
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        first, *others = reversed(error.args[1])
        raise UserError(
            f"The config has a cycle: {first} needs {', which needs '.join(others)}. "
            "Change a `from`, `like`, `members`, `encoder`, `with` or `train` to break it."
        ) from None


def _system_needs(name: str, stated: Json, catalogue: Catalogue) -> Iterator[str]:
    retrievers = {key: stated[key] for key in ("priming", "adapt") if stated.get(key)}
    others = [
        stated.get("from"),
        stated.get("like"),
        *(v.get("encoder") for v in retrievers.values()),
    ]
    yield from (f"system {other}" for other in others if other)
    yield from (f"system {member}" for member in stated.get("members", []))
    for key, retriever in retrievers.items():
        yield from _nodes(retriever.get("store") or [], f"systems.{name}.{key}.store", catalogue)
    if stated.get("vocabulary"):
        yield f"vocabulary {stated['vocabulary']}"
    yield from _nodes(stated.get("train", []), f"systems.{name}.train", catalogue)


def _corpus_needs(name: str, catalogue: Catalogue) -> Iterator[str]:
    corpus, where = catalogue[name], f"corpora.{name}"
    if corpus.select:
        yield from _nodes([corpus.select.corpus], f"{where}.select.from", catalogue)
    if corpus.retrieve:
        yield from _nodes(corpus.retrieve.pool, f"{where}.retrieve.from", catalogue)
        yield from _nodes(corpus.retrieve.queries, f"{where}.retrieve.queries", catalogue)
    if corpus.rank:
        yield from _nodes(corpus.rank.pool, f"{where}.rank.from", catalogue)
        yield from _nodes(corpus.rank.seed, f"{where}.rank.seed", catalogue)
        if corpus.rank.system:
            yield f"system {corpus.rank.system}"
    if corpus.translate:
        yield f"system {corpus.translate.system}"
        yield from _nodes(corpus.translate.corpora, f"{where}.translate.from", catalogue)


def _nodes(names: list[str], where: str, catalogue: Catalogue) -> list[str]:
    return [f"corpus {name}" for name in catalogue.expand(names, where)]
