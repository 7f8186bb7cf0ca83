"""Whether a project's disk will do, and its pretrained models and COMET can be had."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from mtadapt.cluster import sizing
from mtadapt.doctor.findings import Finding
from mtadapt.errors import UserError
from mtadapt.models import hub
from mtadapt.plan.plan import Plan
from mtadapt.stages.models import TrainSpec
from mtadapt.stages.results import CometSpec, FetchCometSpec
from mtadapt.stages.sources import FetchModelSpec
from mtadapt.store import locks
from mtadapt.store.artefacts import Artefact, with_upstream
from mtadapt.store.comet_files import encoders_to_fetch
from mtadapt.store.specs import Spec
from mtadapt.wiring.preflight import doubt_about, require_packages

LEAST_GIGABYTES = 1


def check_project(plan: Plan) -> Iterator[Finding]:
    """Check what is due for the usual tables and for the systems that the user has defined."""
    wanted: list[Artefact[Spec]] = list(map(plan.table, plan.usual_tables))
    for name, system in plan.trained.items():
        if plan.systems.owners[name] not in plan.layers.studies:
            wanted.append(plan.models.model(system))
    due = [artefact.spec for artefact in with_upstream(wanted) if not artefact.manifest.exists()]
    results = plan.results.resolve()
    yield _disk(next(filter(Path.exists, (results, *results.parents))), due)
    for spec in due:
        if isinstance(spec, FetchModelSpec) and spec.name:
            yield _model(spec.name, spec)
        if isinstance(spec, FetchCometSpec):
            yield _comets_model(spec)
    yield from dict.fromkeys(filter(None, map(_packages, due)))
    has_gpus = bool(plan.layers.resources.gpus and any(map(shutil.which, ("nvidia-smi", "sbatch"))))
    doubts = dict.fromkeys(filter(None, (doubt_about(spec, has_gpus) for spec in due)))
    yield from (Finding("note", "decoding", doubt) for doubt in doubts)


def _disk(folder: Path, due: list[Spec]) -> Finding:
    try:
        with tempfile.TemporaryDirectory(dir=folder) as scratch, locks.alone_in(Path(scratch)):
            pass
    except OSError as error:
        advice = "Move the results with `pathvars: {results: DIR}`."
        return Finding("FAIL", "disk", f"{folder} cannot hold a locked file: {error}. {advice}")
    trainings = [spec for spec in due if isinstance(spec, TrainSpec)]
    needed = LEAST_GIGABYTES + sum(map(sizing.stored_bytes, trainings)) / 1e9
    free = shutil.disk_usage(folder).free / 1e9
    text = (
        f"{free:,.0f} GB are free in {folder}, and {len(trainings)} due training(s) need about "
        f"{needed:,.0f} GB."
    )
    if free >= needed:
        return Finding("ok", "disk", f"{text} Corpora and any quota are not counted.")
    advice = "Run `mtadapt prune`, or move the results with `pathvars: {results: DIR}`."
    return Finding("FAIL", "disk", f"{text} {advice}")


def _model(name: str, spec: FetchModelSpec) -> Finding:
    try:
        place = hub.whereabouts(name, spec.revision, Path(spec.mirror) if spec.mirror else None)
    except UserError as error:
        return Finding("FAIL", "model", str(error))
    return Finding("ok", "model", f"This host takes {name} from {place}. Nodes need no network.")


def _comets_model(spec: FetchCometSpec) -> Finding:
    mirror, sources = Path(spec.mirror) if spec.mirror else None, []
    try:
        if spec.name:
            place, hparams = hub.comets_whereabouts(spec.name, spec.revision, mirror)
            sources.append(f"{spec.name} from {place}")
        else:
            assert spec.hparams
            hparams = spec.hparams.path
            sources.append(f"{spec.stated} from its own disk")
        for name in encoders_to_fetch(hparams, bool(spec.encoder_files)):
            folder = hub.find_comets_encoder(name, None, mirror).folder
            sources.append(f"the tokeniser of {name} from {folder}")
    except UserError as error:
        return Finding("FAIL", "comet", str(error))
    text = f"This host takes {', and '.join(sources)}. Nodes need no network."
    return Finding("ok", "comet", text)


def _packages(spec: Spec) -> Finding | None:
    try:
        require_packages(spec)
    except UserError as error:
        return Finding("FAIL", "comet" if isinstance(spec, CometSpec) else "packages", str(error))
    if isinstance(spec, CometSpec):
        return Finding("ok", "comet", f"It runs under {spec.python}.")
    return None
