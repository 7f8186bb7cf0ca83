"""Planning the audit: each corpus as it is read, and each way in which it is cleaned and used."""

from collections import defaultdict
from collections.abc import Collection

from mtadapt.plan.corpora import langs_of
from mtadapt.plan.plan import Plan, needs_training
from mtadapt.store.artefacts import Artefact, Input
from mtadapt.store.files import Json

TSVS = ("corpora", "overlap", "misaligned", "removed", "lengths", "headings")
# How a cleaned corpus reaches a model, by the stage and the input that take it.
_ROUTES = {
    ("gather", "corpora"): "monolingual",
    ("retrieve", "pool"): "retrieval pool",
    ("retrieve", "queries"): "retrieval queries",
    ("pool", "corpora"): "ranking pool",
    ("language_models", "seeds"): "ranking seed",
    ("vocabulary", "corpora"): "vocabulary",
}


class AuditPlanner:
    def __init__(self, plan: Plan, within: Collection[Artefact] | None = None) -> None:
        """`within` narrows the audit to the corpora and cleanings among these artefacts."""
        self._plan = plan
        self._within = within
        self._findings: dict[Artefact, int] = {}

    def audit(self) -> Artefact:
        plan, routes = self._plan, self._routes()
        corpora = [
            self._corpus(name, routes)
            for name in sorted(plan.catalogue.corpora)
            if self._covers(plan.corpora.whole(name))
            and not needs_training(plan.corpora.imported(name))
        ]
        without = sorted(plan.catalogue.left_out)
        settings = {"corpora": corpora, "data": plan.layers.user.data, "without": without}
        return plan.store.add("audit", "audit", settings, {"findings": list(self._findings)})

    def _corpus(self, name: str, routes: dict[Artefact, set[str]]) -> Json:
        plan = self._plan
        role, whole = plan.catalogue[name].role, plan.corpora.whole(name)
        sets = [
            other
            for other in sorted(plan.catalogue.evaluation_sets())
            if other != name
            and self._covers(plan.corpora.whole(other))
            and set(plan.corpora.langs(other)) & set(langs_of(whole))
        ]
        in_use = [c for c in plan.corpora.cleanings_of(name) if c in routes and self._covers(c)]
        cleanings = in_use or ([plan.cleaned(name)] if role == "train" else [])
        return {
            "name": name,
            "role": role,
            "sets": sets,
            "imported": self._index(plan.corpora.imported(name)),
            "whole": self._index(whole),
            "survey": self._index(plan.corpora.surveyed(name)),
            "overlap": self._overlap(name, whole, sets),
            "cleanings": [
                {
                    "routes": sorted(routes.get(cleaned, ["unused"])),
                    "cleaned": self._index(cleaned),
                    "overlap": self._overlap(name, cleaned, sets),
                }
                for cleaned in cleanings
            ],
        }

    def _routes(self) -> dict[Artefact, set[str]]:
        plan = self._plan
        routes = defaultdict(set)
        for artefact in plan.store:
            for role, sources in artefact.inputs.items():
                if route := _ROUTES.get((artefact.stage, role)):
                    for source in sources:
                        assert isinstance(source, Artefact)
                        routes[source].add(route)
        for system in plan.trained.values():
            for name, text in zip(system.train, plan.corpora.text_of(system), strict=True):
                routes[text].add("retrieved" if plan.catalogue[name].retrieve else "parallel")
            for lookup in system.lookups.in_use():
                for shard in plan.models.retrieval.index(system, lookup):
                    routes[shard.input("corpus")].add("store")
        return dict(routes)

    def _overlap(self, name: str, corpus: Artefact, sets: list[str]) -> int:
        own_lists = [self._plan.corpora.id_lists([other]) for other in sets]
        lists = {file.key: file for own in own_lists for file in own}
        settings = {"id_lists": [[list(lists).index(f.key) for f in own] for own in own_lists]}
        inputs: dict[str, list[Input]] = {
            "corpus": [corpus],
            "sets": list(map(self._plan.corpora.whole, sets)),
            "id_lists": list(lists.values()),
        }
        return self._index(self._plan.store.add("overlap", name, settings, inputs))

    def _covers(self, artefact: Artefact) -> bool:
        return self._within is None or artefact in self._within

    def _index(self, artefact: Artefact) -> int:
        return self._findings.setdefault(artefact, len(self._findings))
