"""Planning the report: which tables it shows, and all that is behind them."""

import shutil
from pathlib import Path

from mtadapt.config.schema.base import Strict
from mtadapt.config.systems.system import OutsideCheckpoint, System
from mtadapt.errors import UserError
from mtadapt.plan.plan import Plan
from mtadapt.plan.results.audit import AuditPlanner
from mtadapt.plan.results.evaluation import TRANSLATION, Evaluation
from mtadapt.plan.results.graph import systems_dot
from mtadapt.plan.results.sharing import shareable, shareable_config
from mtadapt.stages.results import WriteReportSpec
from mtadapt.stages.sources import SynthesiseSpec
from mtadapt.store.artefacts import Artefact, with_upstream
from mtadapt.store.files import Json


def reported_tables(plan: Plan) -> list[str]:
    """Those that are built or asked for; else those that an edit has outdated; else all."""
    if not plan.layouts:
        raise UserError("There is no table to report. Define one under `tables:`.")
    current = [
        name
        for name in plan.layouts
        if _link(plan, name) in plan.requested or _is_built(plan, name)
    ]
    return current or _linked(plan) or plan.usual_tables


def report(plan: Plan) -> Artefact[WriteReportSpec]:
    names, user = reported_tables(plan), plan.layers.user
    tables = list(map(plan.table, names))
    behind = with_upstream(tables)
    systems, ensembles = plan.systems_among(behind), plan.ensembles_among(behind)
    evaluations = dict.fromkeys(e for name in names for e in plan.layouts[name].evaluations)
    scored = filter(None, (plan.trained.get(e.system.name) for e in evaluations))
    resolved = {system.name: _resolved(plan, system) for system in (*systems, *scored)} | {
        e.name: {"members": [m.name for m in e.members], "decode": _dump(e.decode)}
        for e in ensembles
    }
    spec = WriteReportSpec(
        tables=tables,
        scores=list(map(plan.evaluations.score, evaluations)),
        models=list(map(plan.models.model, systems)),
        audit=AuditPlanner(plan, set(behind)).audit(),
        general=[
            text
            for name, corpus in plan.catalogue.corpora.items()
            if (corpus.domain, corpus.role) == ("out", "train")
            if (text := plan.corpora.with_sections(name)) in behind
        ],
        jobs=behind,
        table_names=names,
        outdated=[name for name in _linked(plan) if name not in names],
        data=user.data,
        budget=user.budget,
        synthetic=any(isinstance(artefact.spec, SynthesiseSpec) for artefact in behind),
        without=sorted(plan.catalogue.left_out),
        corpora=[evaluation.corpus for evaluation in evaluations],
        streams=_streams(plan, list(evaluations)),
        systems=[system.name for system in systems],
        graph=systems_dot(plan, systems, ensembles),
        can_draw=shutil.which("dot") is not None,
        config=shareable_config(user.stated()),
        resolved=shareable(resolved),
    )
    return plan.store.add("report", spec)


def _streams(plan: Plan, evaluations: list[Evaluation]) -> list[tuple[int, int]]:
    """Pair each translation that learns with the frozen one, which its table has too."""
    places = {plan.evaluations.translation(e).key: place for place, e in enumerate(evaluations)}
    frozen = {
        place: plan.evaluations.frozen(evaluation).file(TRANSLATION).key
        for place, evaluation in enumerate(evaluations)
        if evaluation.learn_every
    }
    return [(place, places[key]) for place, key in frozen.items() if key in places]


def _link(plan: Plan, table: str) -> str:
    return str((plan.results / "tables" / f"{table}.tsv").absolute())


def _linked(plan: Plan) -> list[str]:
    return [name for name in plan.layouts if (plan.results / "tables" / f"{name}.tsv").exists()]


def _is_built(plan: Plan, name: str) -> bool:
    """A table still counts after an edit that leaves its figures as they are."""
    table = plan.table(name)
    is_at_hand = all(source.manifest.exists() for source in table.upstream())
    return table.manifest.exists() or (is_at_hand and Path(_link(plan, name)).exists())


def _resolved(plan: Plan, system: System) -> Json:
    recipe = plan.models.model(system).spec.settings()
    if system.training.relative_lr:
        recipe.get("training", {}).pop("lr", None)
    return {
        "direction": "-".join(system.langs),
        "from": system.parent and system.parent.name,
        "checkpoint": system.origin.path if isinstance(system.origin, OutsideCheckpoint) else None,
        "pretrained": system.pretrained and system.pretrained.stated(),
        "endpoint": system.endpoint and system.endpoint.stated(),
        "train": system.train or None,
        "weights": system.weights or None,
        "dev": system.dev or None,
        "cleaning": system.scope.cleaning.model_dump() if system.train else None,
        "tags": system.tags.levels or None,
        "vocabulary": plan.vocabularies.of(system).spec.settings(),
        "architecture": recipe.get("architecture"),
        "training": recipe.get("training"),
        "priming": _dump(system.priming),
        "adapt": _dump(system.adapt),
        "decode": _dump(system.decode),
    }


def _dump(settings: Strict | None) -> Json | None:
    return settings.model_dump(by_alias=True) if settings else None
