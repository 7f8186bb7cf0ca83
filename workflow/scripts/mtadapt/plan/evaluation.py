"""Planning translations of test sets, and their scores."""

from dataclasses import dataclass, replace

from mtadapt.errors import UserError
from mtadapt.plan.catalogue import Catalogue
from mtadapt.plan.corpora import CorpusPlanner
from mtadapt.plan.layers import Layers
from mtadapt.plan.lookups import Lookup
from mtadapt.plan.models import ModelPlanner
from mtadapt.plan.schema.systems import Decode
from mtadapt.plan.sources import SourcePlanner
from mtadapt.plan.system import Decoder, OutsideSystem, System
from mtadapt.plan.systems import Systems
from mtadapt.store.artefacts import Artefact, Input, Store
from mtadapt.store.files import Json


@dataclass(frozen=True)
class Evaluation:
    system: Decoder | OutsideSystem
    test: str
    """As the user names it: a corpus, or a group with one corpus per direction."""
    corpus: str
    section: str | None = None
    """The section tag to put on every line, instead of its own."""

    @property
    def is_primed(self) -> bool:
        return isinstance(self.system, System) and self.system.lookups.decoding is not None

    @property
    def stem(self) -> str:
        """Its place under `translations/` and `scores/`."""
        return ".".join(filter(None, [f"{self.system.name}/{self.test}", self.section]))


class EvaluationPlanner:
    def __init__(
        self,
        layers: Layers,
        catalogue: Catalogue,
        systems: Systems,
        sources: SourcePlanner,
        corpora: CorpusPlanner,
        models: ModelPlanner,
        store: Store,
    ) -> None:
        self._provenance = {"data": layers.user.data, "budget": layers.user.budget}
        self._catalogue = catalogue
        self._systems = systems
        self._sources = sources
        self._corpora = corpora
        self._models = models
        self._store = store

    def find(
        self, system: Decoder | OutsideSystem, test: str, section: str | None, where: str
    ) -> Evaluation | None:
        """None if the test set is for another direction, or an outside system lacks it."""
        corpus = self._corpus_for(system, test, where)
        if corpus is None:
            return None
        if isinstance(system, OutsideSystem) and corpus not in self.outputs(system):
            return None
        return Evaluation(system, test, corpus, section)

    def outputs(self, system: OutsideSystem) -> dict[str, Input]:
        """An outside system's files, by corpus."""
        files: dict[str, Input] = {}
        for test, path in system.outputs.items():
            where = f"systems.{system.name}.outputs.{test}"
            corpus = self._corpus_for(system, test, where)
            if corpus is None:
                raise UserError(f"{where}: that is no test set for {'-'.join(system.langs)}.")
            files[corpus] = self._sources.file(path, where)
        return files

    def translation(self, evaluation: Evaluation) -> Artefact:
        system, name = evaluation.system, _folder_name(evaluation)
        corpus = self._corpora.whole(evaluation.corpus)
        if isinstance(system, OutsideSystem):
            outputs = self.outputs(system)[evaluation.corpus]
            inputs: dict[str, list[Input]] = {"outputs": [outputs], "corpus": [corpus]}
            return self._store.add("adopt", name, {}, inputs, test=evaluation.test)
        return self._decode(evaluation, system.lookups.decoding, system.decode.min_sim)

    def bands(self, evaluation: Evaluation) -> Artefact:
        """Primes every line, whatever the threshold, so that any threshold can be read off."""
        system = evaluation.system
        assert isinstance(system, System) and system.lookups.decoding
        primed = self._decode(evaluation, system.lookups.decoding)
        baseline = replace(evaluation, system=self.baseline_of(system))
        translations = {
            "primed": primed,
            "unprimed": self._decode(evaluation, None),
            "baseline": self.translation(baseline),
        }
        inputs: dict[str, list[Input]] = {
            **{role: [found.file("translation.txt")] for role, found in translations.items()},
            "neighbours": [primed.input("neighbours")],
            "corpus": [primed.input("corpus")],
        }
        labels = {"baseline_system": baseline.system.name, **self._provenance}
        settings = {"target": system.langs[1], "labels": labels}
        return self._store.add("bands", _folder_name(evaluation), settings, inputs)

    def baseline_of(self, system: System) -> System:
        """What a primed system is compared with."""
        assert system.priming and system.lookups.priming
        where = f"systems.{system.name}.priming.baseline"
        name = system.priming.baseline or system.lookups.priming.encoder
        baseline = self._systems.trained(name, where)
        if baseline.langs != system.langs:
            raise UserError(f"{where}: '{name}' has another direction. Name a system to compare.")
        return baseline

    def _decode(
        self, evaluation: Evaluation, lookup: Lookup | None, min_sim: float | None = None
    ) -> Artefact:
        system = evaluation.system
        assert not isinstance(system, OutsideSystem)
        tagging = self._models.input_tagging(system, evaluation.corpus)
        settings: Json = {
            "source": system.langs[0],
            "tagging": tagging,
            "section": evaluation.section if tagging["sections"] else None,
            "search": system.decode.model_dump(include=set(Decode.model_fields)),
        }
        inputs: dict[str, list[Input]] = {
            "model": self._models.members(system),
            "corpus": [self._corpora.whole(evaluation.corpus)],
        }
        if lookup:
            assert isinstance(system, System)
            settings["priming"], more = self._models.priming(
                system, lookup, [evaluation.corpus], min_sim
            )
            inputs |= more
        name = _folder_name(evaluation)
        return self._store.add("decode", name, settings, inputs, fast_path=self._models.fast_path)

    def score(self, evaluation: Evaluation) -> Artefact:
        system = evaluation.system
        stages = [] if isinstance(system, OutsideSystem) else system.lineage()
        mixtures = dict.fromkeys(self._models.mixture(s) for s in stages if not s.checkpoint)
        labels = {"system": system.name, "test": evaluation.test, "section": evaluation.section}
        inputs: dict[str, list[Input]] = {
            "translation": [self.translation(evaluation).file("translation.txt")],
            "corpus": [self._corpora.whole(evaluation.corpus)],
            "mixtures": [*mixtures],
        }
        settings = {"langs": system.langs, "labels": {**labels, **self._provenance}}
        return self._store.add("score", _folder_name(evaluation), settings, inputs)

    def _corpus_for(self, system: Decoder | OutsideSystem, test: str, where: str) -> str | None:
        fitting = []
        for name in self._catalogue.expand([test], where):
            corpus = self._catalogue[name]
            if corpus.role == "train":
                raise UserError(f"{where}: '{name}' is training text. Give it `role: test`.")
            has_langs = set(self._corpora.langs(name)) == set(system.langs)
            if has_langs and corpus.direction in (None, "-".join(system.langs)):
                fitting.append(name)
        if len(fitting) > 1:
            raise UserError(f"{where}: '{test}' holds {' and '.join(fitting)}. Name one of them.")
        return next(iter(fitting), None)


def _folder_name(evaluation: Evaluation) -> str:
    return evaluation.stem.replace("/", "_").replace(".", "_")
