"""Planning the audit: each corpus as it is read, and each way in which it is cleaned and used."""

from collections import defaultdict
from collections.abc import Collection

from mtadapt.plan.plan import Plan, needs_training
from mtadapt.stages.audit import (
    AuditedCleaning,
    AuditedCorpus,
    AuditedRepetition,
    AuditSpec,
    FindOverlapSpec,
    MeasureRepetitionSpec,
    SurveySimilaritySpec,
)
from mtadapt.stages.corpora import CleanSpec
from mtadapt.stages.kinds import CorpusInput, langs_of
from mtadapt.store.artefacts import Artefact, File
from mtadapt.store.specs import Input, Spec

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
    def __init__(self, plan: Plan, within: Collection[Artefact[Spec]] | None = None) -> None:
        """`within` narrows the audit to the corpora and cleanings among these artefacts."""
        self._plan = plan
        self._within = within
        self._findings: dict[Artefact[Spec], int] = {}

    def audit(self) -> Artefact[AuditSpec]:
        plan, routes = self._plan, self._routes()
        corpora = [
            self._corpus(name, routes)
            for name in sorted(plan.catalogue.corpora)
            if self._audits(name) and not needs_training(plan.corpora.imported(name))
        ]
        spec = AuditSpec(
            findings=list(self._findings),
            corpora=corpora,
            data=plan.layers.user.data,
            without=sorted(plan.catalogue.left_out),
        )
        return plan.store.add("audit", spec)

    def _corpus(self, name: str, routes: dict[Input, set[str]]) -> AuditedCorpus:
        plan = self._plan
        recipe, whole = plan.catalogue[name], plan.corpora.with_sections(name)
        sets = [
            other
            for other in sorted(plan.catalogue.evaluation_sets())
            if other != name
            and self._audits(other)
            and set(plan.corpora.langs(other)) & set(langs_of(whole))
        ]
        in_use = [c for c in plan.corpora.cleanings_of(name) if c in routes and self._covers(c)]
        cleanings = in_use or ([plan.cleaned(name)] if recipe.role == "train" else [])
        return AuditedCorpus(
            name=name,
            role=recipe.role,
            sets=sets,
            imported=self._index(plan.corpora.imported(name)),
            whole=self._index(whole),
            survey=self._index(plan.corpora.surveyed(name)),
            overlap=self._overlap(name, whole, sets),
            cleanings=[
                AuditedCleaning(
                    sorted(routes.get(cleaned, ["unused"])),
                    self._index(cleaned),
                    self._overlap(name, cleaned, sets),
                )
                for cleaned in cleanings
            ],
            repetitions=self._repetitions(name, cleanings, routes, sets),
            similarity=self._similarity(name, cleanings),
            leave_out=sorted(recipe.leave_out),
            takes_leave_out=not (recipe.is_derived or recipe.align),
            selected_from=plan.corpora.selected_from(name),
            id_lists=[names for _, names in self._id_lists(sets)],
        )

    def _similarity(self, name: str, cleanings: list[CorpusInput]) -> int | None:
        """A dev or test set is never filtered, but the user's own filter has it looked at."""
        plan, whole = self._plan, self._plan.corpora.with_sections(name)
        stated = [job.spec.min_similarity for job in cleanings if isinstance(job.spec, CleanSpec)]
        if not cleanings and len(langs_of(whole)) == 2:
            stated.append(plan.layers.user.cleaning.min_similarity)
        least = next((threshold for threshold in stated if threshold is not None), None)
        if least is None:
            return None
        similarities = plan.corpora.similarities(name)
        spec = SurveySimilaritySpec(corpus=whole, similarities=similarities, min_similarity=least)
        return self._index(plan.store.add(name, spec))

    def _repetitions(
        self,
        name: str,
        cleanings: list[CorpusInput],
        routes: dict[Input, set[str]],
        sets: list[str],
    ) -> list[AuditedRepetition]:
        """For a memory: a datastore, or else pairs that are of the domain."""
        plan = self._plan
        memories = [cleaned for cleaned in cleanings if "store" in routes.get(cleaned, ())]
        if plan.catalogue[name].domain == "in":
            memories += [cleaned for cleaned in cleanings if len(langs_of(cleaned)) == 2]
        by_source = defaultdict(list)
        for other in sets:
            if memories and set(plan.corpora.langs(other)) == set(langs_of(memories[0])):
                by_source[self._source_of(other)].append(other)
        found = []
        for lang, names in by_source.items():
            texts = list(map(plan.corpora.with_sections, names))
            spec = MeasureRepetitionSpec(corpus=memories[0], sets=texts, lang=lang)
            found.append(AuditedRepetition(lang, names, self._index(plan.store.add(name, spec))))
        return found

    def _source_of(self, name: str) -> str:
        """The language that a dev or test set is translated from."""
        plan = self._plan
        stated = filter(None, [plan.catalogue[name].direction, plan.layers.user.direction])
        directions = [
            *(direction.split("-") for direction in stated),
            *(s.langs for s in plan.trained.values()),
        ]
        langs = plan.corpora.langs(name)
        return next((pair[0] for pair in directions if set(pair) == set(langs)), langs[0])

    def _routes(self) -> dict[Input, set[str]]:
        plan = self._plan
        routes = defaultdict(set)
        for artefact in plan.store:
            for role, sources in artefact.spec.inputs().items():
                if (artefact.stage.name, role) in _ROUTES:
                    for source in sources:
                        routes[source].add(_ROUTES[artefact.stage.name, role])
        for system in plan.trained.values():
            for name, text in zip(system.train, plan.corpora.text_of(system), strict=True):
                routes[text].add("retrieved" if plan.catalogue[name].retrieve else "parallel")
            for retriever in system.retrievers.in_use():
                for shard in plan.retrieval.index(system, retriever):
                    routes[shard.spec.corpus].add("store")
        return dict(routes)

    def _overlap(self, name: str, corpus: CorpusInput, sets: list[str]) -> int:
        spec = FindOverlapSpec(
            corpus=corpus,
            sets=list(map(self._plan.corpora.with_sections, sets)),
            id_lists=[file for file, _ in self._id_lists(sets)],
        )
        return self._index(self._plan.store.add(name, spec))

    def _id_lists(self, sets: list[str]) -> list[tuple[File, list[str]]]:
        """Each list of protected ids once, with the sets that name it."""
        by_key: dict[str, tuple[File, list[str]]] = {}
        for name in sets:
            for file in self._plan.corpora.id_lists([name]):
                by_key.setdefault(file.key, (file, []))[1].append(name)
        return list(by_key.values())

    def _audits(self, name: str) -> bool:
        if self._within is None:
            return name in self._plan.catalogue.in_use
        return self._plan.corpora.with_sections(name) in self._within

    def _covers(self, artefact: Artefact[Spec]) -> bool:
        return self._within is None or artefact in self._within

    def _index(self, artefact: Artefact[Spec]) -> int:
        return self._findings.setdefault(artefact, len(self._findings))
