"""Planning the metrics that only some tables show: terms, COMET, and a user's own."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import get_args

from mtadapt.config.schema.base import overlay, parse
from mtadapt.config.schema.tables import Metric, MetricRecipe, Shown
from mtadapt.errors import UserError
from mtadapt.plan.corpora.corpora import CorpusPlanner
from mtadapt.plan.corpora.sources import SourcePlanner
from mtadapt.plan.models.pretrained import PretrainedPlanner
from mtadapt.plan.planner import Planner
from mtadapt.plan.results.evaluation import Evaluation, EvaluationPlanner
from mtadapt.stages.results import (
    CometSpec,
    CountTermsSpec,
    FetchCometSpec,
    LineScoresSpec,
    OwnMetricSpec,
)
from mtadapt.store.artefacts import Artefact, File
from mtadapt.store.comet_files import CHECKPOINT, HPARAMS, OF_THE_ENCODER, encoders_of
from mtadapt.store.model_files import matching

TERMS = "terms"


@dataclass
class MetricPlanner(Planner):
    sources: SourcePlanner
    pretrained: PretrainedPlanner
    corpora: CorpusPlanner
    evaluations: EvaluationPlanner

    @cached_property
    def recipes(self) -> dict[str, MetricRecipe]:
        stated = overlay(*(layer.metrics for _, layer in self.layers.by_owner()))
        taken = sorted(stated.keys() & get_args(Shown))
        if taken:
            raise UserError(f"metrics.{taken[0]}: a column has that name already. Choose another.")
        return {name: parse(MetricRecipe, stated[name], f"metrics.{name}") for name in stated}

    @cached_property
    def names(self) -> list[str]:
        return [*get_args(Metric), TERMS, *self.recipes]

    def lower_is_better(self, name: str) -> bool:
        return name == "ter" or (name in self.recipes and self.recipes[name].lower_is_better)

    def line_scores(
        self, name: str, evaluation: Evaluation, glossary: File | None, where: str
    ) -> Artefact[LineScoresSpec]:
        """For `terms`, or a metric that the config defines."""
        output = self.evaluations.translation(evaluation)
        corpus, langs = self.corpora.with_sections(evaluation.corpus), evaluation.system.langs
        common = dict(LineScoresSpec(translation=output, corpus=corpus, langs=langs))
        spec: LineScoresSpec
        references, recipe = self.evaluations.references(evaluation), self.recipes.get(name)
        if not recipe:
            if not glossary:
                raise UserError(f"{where}: `{TERMS}` needs a `glossary`, here or on a system.")
            spec = CountTermsSpec(glossary=glossary, **common)
        elif recipe.function:
            code = self.sources.code(recipe.function, f"metrics.{name}.function")
            spec = OwnMetricSpec(
                references=references, code=code, function=recipe.function, **common
            )
        else:
            assert recipe.comet
            checkpoint, model = self._comet(recipe.comet, f"metrics.{name}.comet")
            spec = CometSpec(
                references=references,
                checkpoint=checkpoint,
                model=self.add(name, model),
                python=recipe.python,
                **common,
            )
        return self.add(f"{evaluation.folder_name}_{name}"[:200], spec)

    def _comet(self, stated: str, where: str) -> tuple[File | None, FetchCometSpec]:
        """Any checkpoint of the user's, and what is fetched for the model."""
        path, file = Path(stated).expanduser(), self.sources.file
        if not path.is_dir() and path.suffix != ".ckpt":
            named = self.pretrained.on_the_hub(stated, where)
            return None, FetchCometSpec(
                name=named.name, revision=named.revision, stated=named.stated, mirror=named.mirror
            )
        checkpoint = file(str(path / CHECKPOINT if path.is_dir() else path), where)
        hparams = file(
            str(checkpoint.path.absolute().parent.parent / HPARAMS),
            f"{where} needs its {HPARAMS} one folder above the checkpoint's",
        )
        # As a module, mtadapt may plan before another rule has made the file.
        encoders = encoders_of(hparams.path) if hparams.path.exists() else []
        in_folder = matching(Path(encoders[0]), OF_THE_ENCODER) if encoders else []
        return checkpoint, FetchCometSpec(
            hparams=hparams,
            encoder_files=[file(str(found), where) for found in in_folder],
            stated=stated,
            mirror=self.config.mirror,
        )
