"""Gathering what the report shows."""

import base64
from collections import Counter, defaultdict
from functools import partial

import yaml

from mtadapt.corpora.corpus import Corpus
from mtadapt.installation import versions
from mtadapt.metrics import SMALLEST_P_SHOWN
from mtadapt.metrics.scores import read_statistics
from mtadapt.models.learning import failure_to_learn
from mtadapt.plan.results.sharing import shareable
from mtadapt.report import plots
from mtadapt.report.audit import Audit
from mtadapt.report.drawing import render
from mtadapt.report.error_analysis import AnalysedSet
from mtadapt.report.pages import write_page
from mtadapt.report.presentation import Presented
from mtadapt.stages.results import ScoreSpec, WriteReportSpec
from mtadapt.store.artefacts import Artefact
from mtadapt.store.files import Json, read_manifest
from mtadapt.store.jobs import USAGE, Job


def write_report(spec: WriteReportSpec, job: Job) -> Json:
    tables = [Presented.read(table.folder / "table.tsv") for table in spec.tables]
    bundles = [model.result() for model in spec.models]
    graph = spec.systems and spec.can_draw and render(spec.graph, "svg")
    as_yaml = partial(yaml.safe_dump, sort_keys=False, allow_unicode=True, default_flow_style=None)
    write_page(
        job.folder / "report.html",
        about=spec,
        results=dict(zip(spec.table_names, tables, strict=True)),
        interval_scale=plots.interval_scale,
        smallest_p=SMALLEST_P_SHOWN,
        scores=[score.result() for score in spec.scores],
        curves=plots.curves(dict(zip(spec.systems, bundles, strict=True))),
        streams=[_stream(*(spec.scores[place] for place in pair)) for pair in spec.streams],
        failures=list(filter(None, map(failure_to_learn, spec.models))),
        parents=_parents(spec, bundles),
        graph=graph and base64.b64encode(graph).decode(),
        texts=_texts(spec),
        usage=_usage(spec),
        versions=_versions(bundles),
        config={
            "config": as_yaml(spec.config, width=110),
            "resolved": {
                name: as_yaml({name: settings}, width=110)
                for name, settings in spec.resolved.items()
            },
        },
        audit=Audit(spec.audit.spec).for_a_page(),
    )
    return {"tables": len(tables)}


def _stream(learning: Artefact[ScoreSpec], frozen: Artefact[ScoreSpec]) -> Json:
    """What the picture of one system that learns along one test set shows."""
    edits = [
        read_statistics(score.folder, "ter", score.spec.langs[1]).statistics[:, 0].astype(int)
        for score in (frozen, learning)
    ]
    # A sweep's winner has a copy of another job's lines.
    counts = learning.spec.translation.artefact.result().get("learning", {})
    savings = plots.savings(edits[0].tolist(), edits[1].tolist(), set(counts.get("repeats", ())))
    return {"labels": learning.spec.labels, "savings": savings, "counts": counts}


def _parents(report: WriteReportSpec, bundles: list[Json]) -> list[Json]:
    """Each pretrained model, with the systems that are it or descend from it."""
    found: dict[tuple[str, ...], Json] = {}
    for system, bundle in zip(report.systems, bundles, strict=True):
        if origin := bundle.get("pretrained"):
            parent = found.setdefault(tuple(origin.values()), {**shareable(origin), "systems": []})
            parent["systems"].append(system)
    return list(found.values())


def _texts(report: WriteReportSpec) -> list[tuple[str, Json]]:
    """By test set and direction."""
    sets: dict[str, AnalysedSet] = {}
    general = [Corpus(corpus.folder) for corpus in report.general]
    for score, name in zip(report.scores, report.corpora, strict=True):
        spec = score.spec
        title = f"{name} ({'-'.join(spec.langs)})"
        if title not in sets:
            sets[title] = AnalysedSet(Corpus(spec.corpus.folder), spec.langs, general)
        sets[title].add(".".join(filter(None, [spec.labels.system, spec.labels.section])), score)
    return [(title, analysed.for_a_page()) for title, analysed in sets.items()]


def _usage(report: WriteReportSpec) -> dict[str, Counter[str]]:
    """Seconds by stage. A training's own count runs through its interruptions."""
    usage: dict[str, Counter[str]] = defaultdict(Counter)
    for job in report.jobs:
        stage = job.stage.name
        used = read_manifest(job.manifest if stage == "train" else job.folder / USAGE)
        usage[stage].update(jobs=1, all=used["seconds"], gpu=used["seconds"] * used["gpus"])
    return dict(sorted(usage.items(), key=lambda item: -item[1]["all"]))


def _versions(bundles: list[Json]) -> list[tuple[str, str, str]]:
    """Each tool, its version now, and those that the models were trained with."""
    trained = [bundle["versions"] for bundle in bundles if "versions" in bundle]
    return [
        (tool, version, ", ".join(sorted({used[tool] for used in trained if tool in used})))
        for tool, version in versions().items()
    ]
