"""Which systems behind a target are done, running or due, and why."""

from collections import Counter
from collections.abc import Mapping
from datetime import timedelta
from pathlib import Path

from mtadapt.models.learning import failure_to_learn
from mtadapt.plan import targets
from mtadapt.plan.plan import Plan
from mtadapt.report.review.changes import changes
from mtadapt.stages.models import TrainSpec
from mtadapt.store import locks
from mtadapt.store.artefacts import SPEC, Artefact, with_upstream
from mtadapt.store.files import Json, readable_manifest
from mtadapt.store.jobs import PROGRESS, last_error, log_of
from mtadapt.store.links import points_at
from mtadapt.store.specs import Spec

MOST_REASONS = 3


def status_rows(
    plan: Plan, artefacts: list[Artefact[Spec]], queued: Mapping[str, str]
) -> list[Json]:
    """`queued` gives SLURM job ids by key."""
    return [
        {"system": system.name, **_status(plan, system.name, plan.models.model(system), queued)}
        for system in plan.systems_among(artefacts)
    ]


def what_remains(plan: Plan, target: str) -> str:
    """Trained models are not all: a target may still lack other jobs, or show an older result."""
    files = {}
    pending = [target]
    for name in pending:
        found = targets.resolve(plan, name)
        files[plan.results / name] = found.file
        pending += [other for other in found.companions if other not in pending]
    behind = with_upstream(file.artefact for file in files.values())
    damaged = [path for artefact in behind for path in plan.store.damage(artefact)]
    if damaged:
        more = f" and {len(damaged) - 1} more" if damaged[1:] else ""
        return f"rests on damaged or missing files: {damaged[0]}{more}. A run makes them again."
    due = Counter(artefact.stage.name for artefact in behind if not artefact.manifest.exists())
    if due:
        return f"still needs these jobs: {', '.join(f'{stage} {n}' for stage, n in due.items())}."
    if not all(points_at(link, file.path) for link, file in files.items()):
        return "is out of date, but its results are stored. Run Snakemake to link them."
    return "is up to date."


def _status(plan: Plan, name: str, model: Artefact[Spec], queued: Mapping[str, str]) -> Json:
    damaged = plan.store.damage(model)
    if damaged and not locks.is_busy(model.folder):
        return _row("damaged", "", "", None, ", ".join(path.name for path in damaged))
    if not model.manifest.exists():
        model = plan.store.equivalent(model) or model
    if model.manifest.exists():
        bundle, failure = model.result(), failure_to_learn(model)
        warning = f"warning: {failure}" if failure else ""
        return _row("done", f"{bundle['updates']:,}", _dev_score(bundle, "dev"), None, warning)
    reason = _reason(plan, name, model)
    if plan.store.may_be_reused(model):
        reason = "this release cleans text anew; the model is kept if its text stays the same"
    running = locks.is_busy(model.folder)
    state = "running" if running else "queued" if model.key in queued else None
    error = not state and last_error(log_of(model))
    if error:
        state, reason = "failed", error.partition("] error: ")[2]
    progress = readable_manifest(model.folder / PROGRESS)
    if not progress:
        return _row(state or "due", "", "", None, reason)
    updates = f"{progress['step']:,} of {progress['last_step']:,}"
    best = _dev_score(progress, "best")
    return _row(state or "paused", updates, best, progress["seconds_left"], reason)


def _dev_score(manifest: Json, prefix: str) -> str:
    loss, bleu = manifest.get(f"{prefix}_loss"), manifest.get(f"{prefix}_bleu")
    if loss is not None:
        return f"loss {loss:.2f}"
    return "" if bleu is None else f"{bleu:.2f}"


def _row(state: str, updates: str, score: str, seconds: float | None, why: str) -> Json:
    return {
        "state": state,
        "updates": updates,
        "dev BLEU": score,
        "time left": "" if seconds is None else str(timedelta(seconds=round(seconds))),
        "why": why,
    }


def _reason(plan: Plan, name: str, model: Artefact[Spec]) -> str:
    earlier = _earlier_run(plan, name, model)
    if earlier is None:
        return "never trained" if isinstance(model.spec, TrainSpec) else "never imported"
    reasons = list(dict.fromkeys(changes(model, Artefact(earlier)))) or ["its tags change"]
    more = f"; and {len(reasons) - MOST_REASONS} more" if len(reasons) > MOST_REASONS else ""
    return "; ".join(reasons[:MOST_REASONS]) + more


def _earlier_run(plan: Plan, name: str, model: Artefact[Spec]) -> Path | None:
    """The run that the system's link points to, or else its latest."""
    linked = (plan.results / "models" / name / "model.pt").resolve().parent
    if (linked / SPEC).exists() and Artefact(linked).key != model.key:
        return linked
    bundles = plan.store.root.glob(f"train/{name}-{'?' * len(model.key)}/bundle.json")
    latest = max(bundles, key=lambda path: path.stat().st_mtime, default=None)
    return latest.parent if latest else None
