"""Training one system, and leaving its bundle."""

import logging
from functools import partial
from pathlib import Path

from mtadapt.cluster.slurm import TimeLimit
from mtadapt.encoding.framing import Framing
from mtadapt.encoding.mixture import Mixture
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.errors import UserError
from mtadapt.installation import PRETRAINED_FAMILY, versions
from mtadapt.models.bundle import Bundle, family_named
from mtadapt.models.conversion import convert
from mtadapt.models.device import precision_of, uses_mixed_precision, visible_gpus
from mtadapt.models.protocols import FineTuning, Learner, Shape, Worker
from mtadapt.models.speed import release_freed_memory
from mtadapt.plan.models.coverage import unseen_text
from mtadapt.plan.models.earlier_budget import STATE_A_BUDGET
from mtadapt.stages.models import MeasureSpec, TrainSpec
from mtadapt.steps.models import selection
from mtadapt.steps.models.validation import Validation
from mtadapt.store.files import Json
from mtadapt.store.jobs import PROGRESS, Job
from mtadapt.store.structure import is_whole_checkpoint
from mtadapt.training.batches import Batches
from mtadapt.training.checkpoints import CheckpointFolder
from mtadapt.training.loop import Supervision, TrainingLoop
from mtadapt.training.state import State
from mtadapt.training.workers import run_workers

log = logging.getLogger(__name__)


def train(spec: TrainSpec, job: Job) -> Json:
    if spec.has_unasked_budget:
        raise UserError(f"'{job.name}' is due for training. {STATE_A_BUDGET}")
    gpus = job.usable_gpus(visible_gpus())
    is_mixed = uses_mixed_precision(spec.mixed_precision, gpus > 0)
    first = Worker(gpus or spec.cpu_workers, 0, gpus > 0, job.threads, is_mixed, spec.fast_path)
    bundle, folder = Bundle(job.folder, spec.langs, spec.family), _checkpoints(job)
    if folder.can_resume():
        reader = _learner(job, _batches(spec), Worker(threads=job.threads))
        is_selected = is_whole_checkpoint(bundle.checkpoint) and not folder.previous.exists()
        folder.discard_damaged(reader, is_selected, spec.family != PRETRAINED_FAMILY)
        del reader
    state, fast_parts = run_workers(partial(_work, job), first)
    release_freed_memory()
    if state.snapshots:
        chosen = selection.average(bundle, folder, state, job.name, spec.training.average_last or 1)
    else:
        chosen = selection.keep_best(bundle, folder, state)
    vocabulary = spec.vocabulary.folder
    if selection.parent_wins(spec, state, bundle, first):
        chosen = selection.keep_parent(spec, state, bundle, job.name)
        vocabulary = selection.parent_of(spec).folder
    folder.keep_only_last()
    (job.folder / PROGRESS).unlink(missing_ok=True)
    return {
        **complete(bundle, vocabulary),
        "tags": spec.settings()["tags"],
        **_inherited(spec),
        "updates": state.step,
        **chosen,
        "validations": state.validations,
        "seconds": round(state.seconds, 1),
        "gpus": gpus,
        "workers": first.count,
        "fast_path": fast_parts,
        "versions": versions(),
    }


def mend(spec: TrainSpec, job: Job, result: Json) -> Json | None:
    """The rest of a bundle follows from its checkpoint. None if that is lost too."""
    bundle = Bundle(job.folder, spec.langs, spec.family)
    if not is_whole_checkpoint(bundle.checkpoint):
        return None
    is_parents = result.get("selected_update") == 0
    complete(bundle, selection.parent_of(spec).folder if is_parents else spec.vocabulary.folder)
    return result


def measure(spec: MeasureSpec, job: Job) -> Json:
    """Describe a system's model as it is built, without training it."""
    symbols = Vocabulary(spec.vocabulary.folder).symbols(spec.langs)
    family = family_named(spec.family)
    return {
        "recurrent_layers": 0,
        **spec.architecture.in_effect(),
        "source_symbols": len(symbols.source),
        "target_symbols": len(symbols.target),
        "parameters": family.count_parameters(spec.architecture, symbols, spec.options or {}),
    }


def complete(bundle: Bundle, vocabulary: Path) -> Json:
    """Add all else to a bundle's checkpoint. Safe to repeat after a crash."""
    Vocabulary(vocabulary).copy_to(bundle.folder, bundle.langs)
    model = bundle.load()
    if converted := model.ctranslate2_spec():
        convert(converted, bundle.converted)
        convert(model.ctranslate2_spec(), bundle.converted_int8, int8=True)
    return {"family": bundle.family_name, "langs": bundle.langs, "parameters": model.parameters}


def _work(job: Job, worker: Worker) -> tuple[State, list[str]]:
    spec: TrainSpec = job.spec
    folder, batches = _checkpoints(job), _batches(spec)
    framing = Framing(Vocabulary(spec.vocabulary.folder), spec.langs)
    log.info(
        f"{batches.examples:,} pairs, {batches.updates_per_epoch:,} updates an epoch, "
        f"{worker.count} {'cuda' if worker.on_gpu else 'cpu'} worker(s), {precision_of(worker)}"
    )
    if worker.rank == 0 and (notice := unseen_text(batches.updates, batches.updates_per_epoch)):
        log.warning(f"'{job.name}' {notice}")
    learner = _learner(job, batches, worker)
    log.info(f"fast path: {', '.join(learner.fast_parts) or 'off'}")
    validation = Validation(spec, framing, worker)
    supervision = Supervision(
        save_every_seconds=60 * spec.save_every_minutes,
        progress_file=job.folder / PROGRESS,
        curves=job.folder / "tensorboard",
        time_limit=TimeLimit() if job.in_slurm else None,
    )
    loop = TrainingLoop(
        learner, worker, batches, spec.training, folder, validation.of_learner, supervision
    )
    if spec.family != PRETRAINED_FAMILY:
        return loop.run(spec.parent.path if spec.parent else None), learner.fast_parts

    def parent_score() -> float:
        return validation.of_bundle(selection.parent_of(spec, worker.threads))

    return loop.fine_tune(parent_score if spec.must_beat_parent else None), learner.fast_parts


def _checkpoints(job: Job) -> CheckpointFolder:
    return CheckpointFolder(job.folder / "checkpoints", not job.spec.training.average_last)


def _batches(spec: TrainSpec) -> Batches:
    mixture = Mixture(spec.mixture.folder, Vocabulary(spec.vocabulary.folder))
    return Batches(mixture, spec.training, spec.primed_share, spec.epoch_parts)


def _learner(job: Job, batches: Batches, worker: Worker) -> Learner:
    spec: TrainSpec = job.spec
    symbols = Vocabulary(spec.vocabulary.folder).symbols(spec.langs)
    shape, family = _shape(spec, batches.updates), family_named(spec.family)
    folder = _checkpoints(job).folder
    return family.learner(spec.langs, symbols, shape, spec.training, worker, folder)


def _shape(spec: TrainSpec, updates: int) -> Shape:
    if spec.architecture:
        return spec.architecture
    assert spec.parent
    if spec.family == PRETRAINED_FAMILY:
        return FineTuning(spec.parent.path, updates)
    return dict(spec.parent.artefact.result()["shape"])


def _inherited(spec: TrainSpec) -> Json:
    """What a bundle passes on from a first ancestor that was trained elsewhere."""
    if spec.architecture or not spec.parent:
        return {"shape": None}
    parent = spec.parent.artefact.result()
    if spec.family == PRETRAINED_FAMILY:
        return {"pretrained": parent["pretrained"], "slots": selection.trained_slots(spec)}
    return {"shape": parent["shape"]}
