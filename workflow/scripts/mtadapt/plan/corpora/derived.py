"""Planning the corpora that are made from others: selected, retrieved, translated or ranked."""

from dataclasses import dataclass

from mtadapt.config.schema.corpora import Rank, Retrieve, Select, Translate
from mtadapt.config.scope import Scope
from mtadapt.errors import UserError
from mtadapt.plan.corpora.corpora import CorpusPlanner
from mtadapt.plan.corpora.splits import SplitPlanner
from mtadapt.plan.models.models import ModelPlanner
from mtadapt.plan.planner import Planner
from mtadapt.stages.corpora import GatherSpec, MergeSpec, RetrieveSpec, SelectSpec
from mtadapt.stages.endpoints import AskForCorpusSpec
from mtadapt.stages.kinds import CorpusInput, CorpusSpec, langs_of
from mtadapt.stages.models import BacktranslateSpec
from mtadapt.stages.ranking import (
    LearnLanguageModelsSpec,
    PoolSpec,
    RankSpec,
    RateDomainSpec,
    RatePairsSpec,
)
from mtadapt.store.artefacts import Artefact


@dataclass
class DerivedPlanner(Planner):
    corpora: CorpusPlanner
    splits: SplitPlanner
    models: ModelPlanner

    def corpus(self, name: str) -> CorpusInput:
        """Plan a corpus that is selected, retrieved, translated or ranked."""
        corpus = self.catalogue[name]
        if corpus.select:
            return self.add(name, self._selected(name, corpus.select))
        scope = self.catalogue.scope(self.catalogue.owners[name])
        if corpus.retrieve:
            return self.add(name, self._retrieved(name, corpus.retrieve, scope))
        if corpus.translate:
            return self.add(name, self._translated(name, corpus.translate, scope))
        assert corpus.rank
        return self.add(name, self._ranked(name, corpus.rank, scope))

    def _selected(self, name: str, recipe: Select) -> CorpusSpec:
        corpora, corpus = self.corpora, self.catalogue[name]
        sources = corpora.selected_from(name)
        langs = corpus.langs or corpora.langs(sources[0])
        for source in sources:
            corpora.require_langs(source, langs, f"corpora.{name}.select.from")
        whole, *others = texts = list(map(corpora.with_sections, sources))
        if others:
            whole = self.add(recipe.corpus, MergeSpec(shards=texts, langs=langs))
        stated = recipe.model_dump(exclude={"corpus", "hold_out"})
        spec = SelectSpec(corpus=whole, langs=langs, **stated)
        if not recipe.hold_out:
            return spec
        if recipe.share != (0, 1) or recipe.first_sentences or recipe.prose:
            whole = self.add(name, spec)
        return self.splits.held_out(name, whole, list(langs))

    def _retrieved(self, name: str, recipe: Retrieve, scope: Scope) -> CorpusSpec:
        corpora, where, lang = self.corpora, f"corpora.{name}.retrieve", recipe.lang
        queries = corpora.training_text(recipe.queries, [lang], scope, f"{where}.queries")
        pool = corpora.training_text(recipe.pool, [lang], scope, f"{where}.from")
        langs = self.catalogue[name].langs or langs_of(pool[0])
        for member in self.catalogue.expand(recipe.pool, where):
            corpora.require_langs(member, langs, f"{where}.from")
        return RetrieveSpec(pool=pool, queries=queries, langs=langs, lang=lang, hits=recipe.hits)

    def _translated(self, name: str, recipe: Translate, scope: Scope) -> CorpusSpec:
        corpora, where = self.corpora, f"corpora.{name}.translate"
        system = self.systems.translating(recipe.system, f"{where}.with")
        real, synthetic = system.langs
        scope = scope.within(system.langs)
        texts = corpora.training_text(recipe.corpora, [real], scope, f"{where}.from", one_side=True)
        known = {
            text: None
            for ancestor in ([] if recipe.forward else system.lineage())
            for text, origin in zip(corpora.text_of(ancestor), ancestor.origins, strict=True)
            if not origin.back_translated
        }
        gathered = self.add(name, GatherSpec(corpora=texts, parallel=list(known), lang=real))
        kind = AskForCorpusSpec if system.members[0].endpoint else BacktranslateSpec
        spec = kind(
            corpus=gathered,
            tagging=self.models.input_tagging(system, name),
            models=self.models.members(system),
            langs=[synthetic, real],
            decoding=recipe.decode.decoding(recipe.sampling),
            revision=2 if system.lineage()[0].pretrained else None,
            fast_path=self.layers.resources.fast_path,
            shards=recipe.shards or self.layers.resources.shards,
        )
        return MergeSpec(shards=self.add_shards(name, spec))

    def _ranked(self, name: str, recipe: Rank, scope: Scope) -> CorpusSpec:
        corpora, where = self.corpora, f"corpora.{name}.rank"
        names = self.catalogue.expand(recipe.pool, f"{where}.from")
        system = None
        if recipe.system:
            system = self.systems.with_weights(recipe.system, f"{where}.with")
        langs = system.langs if system else self.catalogue[name].langs
        if names and not langs:
            langs = corpora.langs(names[0])
        # Under the system's own scope, the pool is the very text that it was trained on.
        texts = corpora.training_text(
            names, langs, system.scope if system else scope, f"{where}.from"
        )
        pool = self.add(name, PoolSpec(corpora=texts, langs=langs))
        count = recipe.shards or self.layers.resources.shards
        rating: RatePairsSpec | RateDomainSpec
        if system:
            taggings = [system.datastore_tagging(self.catalogue.origin(n)) for n in names]
            model = self.models.model(system)
            rating = RatePairsSpec(corpus=pool, model=model, taggings=taggings, shards=count)
        else:
            models = self._language_models(name, recipe, pool, scope)
            rating = RateDomainSpec(corpus=pool, models=models, shards=count)
        shards = self.add_shards(name, rating)
        return RankSpec(corpus=pool, shards=shards, share=recipe.share, limit=recipe.limit)

    def _language_models(
        self, name: str, recipe: Rank, pool: CorpusInput, scope: Scope
    ) -> Artefact[LearnLanguageModelsSpec]:
        where = f"corpora.{name}.rank.seed"
        names = self.catalogue.expand(recipe.seed, where)
        # A dev set may choose pairs, as it chooses checkpoints. Cleaning would leave none of it.
        dev = [seed for seed in names if self.catalogue[seed].role == "dev"]
        others = [seed for seed in names if seed not in dev]
        seeds = self.corpora.training_text(others, [], scope, where) if others or not dev else []
        seeds += map(self.corpora.with_sections, dev)
        for seed, text in zip([*others, *dev], seeds, strict=True):
            if not set(langs_of(text)) & set(langs_of(pool)):
                raise UserError(f"{where}: '{seed}' has no language of the pool. Name another.")
        return self.add(name, LearnLanguageModelsSpec(corpus=pool, seeds=seeds, order=recipe.order))
