"""Planning the metrics that only some tables show: terms, COMET, and a user's own."""

from functools import cached_property
from pathlib import Path
from typing import get_args

from mtadapt.config.schema.base import overlay, parse
from mtadapt.config.schema.tables import Metric, MetricRecipe, Shown
from mtadapt.errors import UserError, unknown
from mtadapt.plan.planner import Planner
from mtadapt.plan.results.evaluation import Evaluation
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


class MetricPlanner(Planner):
    @cached_property
    def recipes(self) -> dict[str, MetricRecipe]:
        stated = overlay(*(layer.metrics for _, layer in self.layers.by_owner()))
        for name in stated.keys() & get_args(Shown):
            raise UserError(f"metrics.{name}: a column has that name already. Choose another.")
        return {name: parse(MetricRecipe, own, f"metrics.{name}") for name, own in stated.items()}

    def is_metric(self, name: str) -> bool:
        return name in self._names()

    def require(self, name: str, where: str) -> None:
        if not self.is_metric(name):
            raise UserError(f"{where}: {unknown('metric', name, self._names())}")

    def lower_is_better(self, name: str) -> bool:
        return name == "ter" or (name in self.recipes and self.recipes[name].lower_is_better)

    def line_scores(
        self, name: str, evaluation: Evaluation, glossary: File | None, where: str
    ) -> Artefact[LineScoresSpec]:
        """For `terms`, or a metric that the config defines."""
        plan = self.plan
        common = dict(
            LineScoresSpec(
                translation=plan.evaluations.translation(evaluation),
                corpus=plan.corpora.with_sections(evaluation.corpus),
                langs=evaluation.system.langs,
            )
        )
        spec: LineScoresSpec
        references, recipe = plan.evaluations.references(evaluation), self.recipes.get(name)
        if not recipe:
            if not glossary:
                raise UserError(f"{where}: `{TERMS}` needs a `glossary`, here or on a system.")
            spec = CountTermsSpec(glossary=glossary, **common)
        elif recipe.function:
            code = plan.sources.code(recipe.function, f"metrics.{name}.function")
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
        path, file = Path(stated).expanduser(), self.plan.sources.file
        if not path.is_dir() and path.suffix != ".ckpt":
            named = self.plan.pretrained.on_the_hub(stated, where)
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
        mirror = self.layers.user.mirror
        return checkpoint, FetchCometSpec(
            hparams=hparams,
            encoder_files=[file(str(each), where) for each in in_folder],
            stated=stated,
            mirror=mirror and str(Path(mirror).expanduser()),
        )

    def _names(self) -> list[str]:
        return [*get_args(Metric), TERMS, *self.recipes]
