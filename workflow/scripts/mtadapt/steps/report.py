"""Gathering what the report shows."""

import base64
from collections import Counter, defaultdict

import yaml

from mtadapt.corpora.corpus import Corpus
from mtadapt.installation import versions
from mtadapt.report import plots
from mtadapt.report.audit import Audit
from mtadapt.report.drawing import render
from mtadapt.report.pages import write_page
from mtadapt.report.presentation import Presented
from mtadapt.store.files import Json, read_manifest, stored_lines
from mtadapt.store.jobs import USAGE, Job


def write_report(job: Job) -> Json:
    settings, audit = job.settings, Job(job.input("audit"))
    tables = [Presented.read(folder / "table.tsv") for folder in job.inputs("tables")]
    bundles = [read_manifest(folder / "bundle.json") for folder in job.inputs("models")]
    scored = list(map(Job, job.inputs("scores")))
    graph = settings["systems"] and settings["can_draw"] and render(settings["graph"], "svg")
    write_page(
        job.folder / "report.html",
        about=settings,
        results=dict(zip(settings["tables"], tables, strict=True)),
        interval_scale=plots.interval_scale,
        scores=[read_manifest(score.manifest) for score in scored],
        curves=dict(zip(settings["systems"], map(plots.curve, bundles), strict=True)),
        graph=graph and base64.b64encode(graph).decode(),
        texts=_texts(scored, settings["corpora"]),
        usage=_usage(list(map(Job, job.inputs("jobs")))),
        versions=_versions(bundles),
        config={
            key: yaml.safe_dump(
                settings[key],
                sort_keys=False,
                allow_unicode=True,
                default_flow_style=None,
                width=110,
            )
            for key in ("config", "resolved")
        },
        **Audit(audit.settings["corpora"], audit.inputs("findings")).for_a_page(),
    )
    return {"tables": len(tables)}


def _texts(scored: list[Job], corpora: list[str]) -> Json:
    """By test set and direction."""
    sets: Json = {}
    for score, name in zip(scored, corpora, strict=True):
        langs, labels = score.settings["langs"], score.settings["labels"]
        if (title := f"{name} ({'-'.join(langs)})") not in sets:
            source, reference = map(list, map(Corpus(score.input("corpus")).side, langs))
            sets[title] = {"source": source, "reference": reference, "systems": {}}
        system = ".".join(filter(None, [labels["system"], labels.get("section")]))
        sets[title]["systems"][system] = list(stored_lines(score.input("translation")))
    return sets


def _usage(jobs: list[Job]) -> dict[str, Counter[str]]:
    """Seconds by stage. A training's own count runs through its interruptions."""
    usage: dict[str, Counter[str]] = defaultdict(Counter)
    for job in jobs:
        used = read_manifest(job.manifest if job.stage == "train" else job.folder / USAGE)
        usage[job.stage].update(jobs=1, all=used["seconds"], gpu=used["seconds"] * used["gpus"])
    return dict(sorted(usage.items(), key=lambda item: -item[1]["all"]))


def _versions(bundles: list[Json]) -> list[tuple[str, str, str]]:
    """Each tool, its version now, and those that the models were trained with."""
    trained = [bundle["versions"] for bundle in bundles if "versions" in bundle]
    return [
        (tool, version, ", ".join(sorted({own[tool] for own in trained if tool in own})))
        for tool, version in versions().items()
    ]
