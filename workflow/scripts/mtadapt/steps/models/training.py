"""Training one system, and leaving its bundle."""

import logging
import shutil
from functools import partial

from mtadapt.cluster.slurm import TimeLimit
from mtadapt.decoding.conversion import convert
from mtadapt.encoding.framing import Framing
from mtadapt.encoding.mixture import Mixture
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.installation import versions
from mtadapt.models.bundle import Bundle, family_named
from mtadapt.models.device import precision_of, visible_gpus
from mtadapt.models.protocols import Shape, Worker
from mtadapt.stages.kinds import VocabularyInput
from mtadapt.stages.models import MeasureSpec, TrainSpec
from mtadapt.steps.models.validation import Validation
from mtadapt.store.files import Json, atomic_path
from mtadapt.store.jobs import PROGRESS, Job
from mtadapt.training.batches import Batches
from mtadapt.training.checkpoints import CheckpointFolder
from mtadapt.training.loop import Supervision, TrainingLoop
from mtadapt.training.state import State
from mtadapt.training.workers import run_workers

log = logging.getLogger(__name__)


def train(spec: TrainSpec, job: Job) -> Json:
    gpus = job.usable_gpus(visible_gpus())
    first = Worker(
        gpus or spec.cpu_workers, 0, gpus > 0, job.threads, spec.mixed_precision, spec.fast_path
    )
    state, fast_parts = run_workers(partial(_work, job), first)
    bundle, folder = (
        Bundle(job.folder, spec.langs, spec.family),
        CheckpointFolder(job.folder / "checkpoints"),
    )
    if state.snapshots:
        selection = _average(bundle, folder, state, job.name, spec.training.average_last or 1)
    else:
        selection = _keep_best(bundle, folder, state)
    folder.keep_only_last()
    (job.folder / PROGRESS).unlink(missing_ok=True)
    return {
        **complete(bundle, spec.vocabulary),
        "tags": spec.settings()["tags"],
        "shape": None if spec.architecture else _shape(spec),
        "updates": state.step,
        **selection,
        "validations": state.validations,
        "seconds": round(state.seconds, 1),
        "gpus": gpus,
        "workers": first.count,
        "fast_path": fast_parts,
        "versions": versions(),
    }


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


def complete(bundle: Bundle, vocabulary: VocabularyInput) -> Json:
    """Add all else to a bundle's checkpoint. Safe to repeat after a crash."""
    Vocabulary(vocabulary.folder).copy_to(bundle.folder, bundle.langs)
    model = bundle.load()
    if converted := model.ctranslate2_spec():
        convert(converted, bundle.converted)
        convert(model.ctranslate2_spec(), bundle.converted_int8, int8=True)
    return {"family": bundle.family_name, "langs": bundle.langs, "parameters": model.parameters}


def _work(job: Job, worker: Worker) -> tuple[State, list[str]]:
    spec: TrainSpec = job.spec
    family, folder = family_named(spec.family), CheckpointFolder(job.folder / "checkpoints")
    framing = Framing(Vocabulary(spec.vocabulary.folder), spec.langs)
    mixture = Mixture(spec.mixture.folder, framing.vocabulary)
    batches = Batches(mixture, spec.training)
    log.info(
        f"{len(mixture):,} pairs, {batches.updates_per_epoch:,} updates an epoch, "
        f"{worker.count} {'cuda' if worker.on_gpu else 'cpu'} worker(s), {precision_of(worker)}"
    )
    symbols = framing.vocabulary.symbols(spec.langs)
    learner = family.learner(
        spec.langs, symbols, _shape(spec), spec.training, worker, folder.folder
    )
    log.info(f"fast path: {', '.join(learner.fast_parts) or 'off'}")
    validation = Validation(spec, framing, family, worker)
    supervision = Supervision(
        save_every_seconds=60 * spec.save_every_minutes,
        progress_file=job.folder / PROGRESS,
        curves=job.folder / "tensorboard",
        time_limit=TimeLimit() if job.in_slurm else None,
    )
    dev_score = validation.loss if spec.training.select == "loss" else validation.bleu
    loop = TrainingLoop(learner, worker, batches, spec.training, folder, dev_score, supervision)
    return loop.run(spec.parent.path if spec.parent else None), learner.fast_parts


def _shape(spec: TrainSpec) -> Shape:
    if spec.architecture:
        return spec.architecture
    assert spec.parent
    return dict(spec.parent.artefact.result()["shape"])


def _keep_best(bundle: Bundle, folder: CheckpointFolder, state: State) -> Json:
    # It is gone if a crash came after the copy.
    if (best := folder.best(state.best_step or 0)).exists():
        with atomic_path(bundle.checkpoint) as scratch:
            shutil.copyfile(best, scratch)
    log.info(f"selected update {state.best_step:,} of {state.step:,}")
    scores = {"dev_bleu": state.best_bleu, "dev_loss": state.best_loss}
    return {"selected_update": state.best_step, **scores}


def _average(
    bundle: Bundle, folder: CheckpointFolder, state: State, name: str, wanted: int
) -> Json:
    if len(state.snapshots) < wanted:
        log.warning(
            f"'{name}' has only {len(state.snapshots)} of the {wanted} checkpoints to average, "
            "so it averages those. Train longer, or set `training.average_every`."
        )
    if not bundle.checkpoint.exists():
        snapshots = list(map(folder.snapshot, state.snapshots))
        bundle.family.average(snapshots, folder.last, bundle.checkpoint)
    log.info(f"averaged updates {', '.join(map(str, state.snapshots))}")
    return {"averaged_updates": state.snapshots, "dev_bleu": None}
