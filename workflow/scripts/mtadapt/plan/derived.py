"""Planning the corpora that take a model to make: translated and ranked ones."""

from functools import partial

from mtadapt.errors import UserError
from mtadapt.plan.catalogue import Catalogue, Scope
from mtadapt.plan.corpora import CorpusPlanner, langs_of
from mtadapt.plan.models import ModelPlanner
from mtadapt.plan.schema.corpora import Rank, Translate
from mtadapt.plan.systems import Systems
from mtadapt.store.artefacts import Artefact, Input, Store
from mtadapt.store.files import Json


class DerivedPlanner:
    def __init__(
        self,
        catalogue: Catalogue,
        systems: Systems,
        corpora: CorpusPlanner,
        models: ModelPlanner,
        store: Store,
        shards: int,
    ) -> None:
        self._catalogue = catalogue
        self._systems = systems
        self._corpora = corpora
        self._models = models
        self._store = store
        self._default_shards = shards

    def corpus(self, name: str) -> Artefact:
        recipe = self._catalogue[name]
        scope = self._catalogue.scope(self._catalogue.owners[name])
        if recipe.translate:
            return self._translated(name, recipe.translate, scope)
        assert recipe.rank
        return self._ranked(name, recipe.rank, scope)

    def _translated(self, name: str, recipe: Translate, scope: Scope) -> Artefact:
        where = f"corpora.{name}.translate"
        system = self._systems.decoder(recipe.system, f"{where}.with")
        real, synthetic = system.langs
        texts = self._corpora.training_text(
            recipe.corpora, [real], scope, f"{where}.from", one_side=True
        )
        known = {
            text: None
            for stage in ([] if recipe.forward else system.lineage())
            for text, origin in zip(self._corpora.text_of(stage), stage.origins, strict=True)
            if not origin.back_translated
        }
        gathered = self._store.add(
            "gather", name, {"lang": real}, {"corpora": texts, "parallel": list(known)}
        )
        settings = {
            "langs": [synthetic, real],
            "tagging": self._models.input_tagging(system, name),
            "search": {
                "beam": 1,
                "sampling": recipe.sampling.model_dump(),
                "int8": recipe.decode.int8,
            }
            if recipe.sampling
            else recipe.decode.model_dump(),
        }
        inputs: dict[str, list[Input]] = {
            "corpus": [gathered],
            "model": self._models.members(system),
        }
        shards = self._shards("backtranslate", name, recipe.shards, settings, inputs)
        return self._store.add("merge", name, {}, {"shards": shards})

    def _ranked(self, name: str, recipe: Rank, scope: Scope) -> Artefact:
        where = f"corpora.{name}.rank"
        names = self._catalogue.expand(recipe.pool, f"{where}.from")
        system = self._systems.trained(recipe.system, f"{where}.with") if recipe.system else None
        langs = list(system.langs) if system else self._catalogue[name].langs
        if names and not langs:
            langs = self._corpora.langs(names[0])
        # Under the system's own scope, the pool is the very text that it was trained on.
        texts = self._corpora.training_text(
            names, langs, system.scope if system else scope, f"{where}.from"
        )
        pool = self._store.add("pool", name, {"langs": langs}, {"corpora": texts})
        inputs: dict[str, list[Input]] = {"corpus": [pool]}
        if system:
            taggings = [self._models.store_tagging(system, member) for member in names]
            inputs["model"] = [self._models.model(system)]
            shards = self._shards("rate_pairs", name, recipe.shards, {"taggings": taggings}, inputs)
        else:
            inputs["models"] = [self._language_models(name, recipe, pool, scope)]
            shards = self._shards("rate_domain", name, recipe.shards, {}, inputs)
        settings = {"share": recipe.share, "limit": recipe.limit}
        return self._store.add("rank", name, settings, {"corpus": [pool], "shards": shards})

    def _language_models(self, name: str, recipe: Rank, pool: Artefact, scope: Scope) -> Artefact:
        where = f"corpora.{name}.rank.seed"
        seeds = self._corpora.training_text(recipe.seed, [], scope, where)
        for seed, text in zip(self._catalogue.expand(recipe.seed, where), seeds, strict=True):
            if not set(langs_of(text)) & set(langs_of(pool)):
                raise UserError(f"{where}: '{seed}' has no language of the pool. Name another.")
        inputs = {"corpus": [pool], "seeds": seeds}
        return self._store.add("language_models", name, {"order": recipe.order}, inputs)

    def _shards(
        self,
        stage: str,
        name: str,
        count: int | None,
        settings: Json,
        inputs: dict[str, list[Input]],
    ) -> list[Artefact]:
        count = count or self._default_shards
        add = partial(self._store.add, stage, inputs=inputs, fast_path=self._models.fast_path)
        return [add(f"{name}_{n}", {**settings, "shards": count, "shard": n}) for n in range(count)]
