"""Training one system, and leaving its bundle."""

import logging
import shutil
from functools import partial

from mtadapt.cluster.slurm import TimeLimit
from mtadapt.encoding.mixture import Mixture
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.installation import versions
from mtadapt.nmt import checkpoints
from mtadapt.nmt.batches import Batches
from mtadapt.nmt.conversion import convert, is_convertible
from mtadapt.nmt.device import visible_gpus
from mtadapt.nmt.loop import Supervision, TrainingLoop
from mtadapt.nmt.models import (
    build_trainer,
    build_without_weights,
    count_parameters,
    fused_parts,
    load_model,
)
from mtadapt.nmt.settings import Architecture, Options, Training
from mtadapt.nmt.state import State
from mtadapt.nmt.workers import Team, Worker, run_workers
from mtadapt.steps.validation import Validation
from mtadapt.store.files import Json, atomic_path, read_manifest
from mtadapt.store.jobs import PROGRESS, Job
from mtadapt.translator.bundle import CHECKPOINT, CONVERTED

log = logging.getLogger(__name__)


def train(job: Job) -> Json:
    gpus = job.usable_gpus(visible_gpus())
    workers = gpus or job.context["cpu_workers"]
    team = Team(workers, gpus > 0, job.threads, job.context["mixed_precision"], job.fast_path)
    state, fused = run_workers(partial(_work, job), team)
    selection = _average(job, state) if state.snapshots else _keep_best(job, state)
    _checkpoint_folder(job).keep_only_last()
    (job.folder / PROGRESS).unlink(missing_ok=True)
    return {
        "langs": job.settings["langs"],
        "tags": job.settings["tags"],
        "shape": _inherited_shape(job),
        "parameters": write_bundle(job),
        "updates": state.step,
        **selection,
        "validations": state.validations,
        "seconds": round(state.seconds, 1),
        "gpus": gpus,
        "workers": workers,
        "fast_path": fused,
        "versions": versions(),
    }


def measure(job: Job) -> Json:
    """Describe a system's model as it is built, without training it."""
    symbols = Vocabulary(job.input("vocabulary")).symbols(job.settings["langs"])
    architecture = job.settings["architecture"]
    model = build_without_weights(
        Architecture(**architecture), symbols, job.settings.get("fairseq")
    )
    return {
        "recurrent_layers": 0,
        **architecture,
        "source_symbols": len(symbols.source),
        "target_symbols": len(symbols.target),
        "parameters": count_parameters(model),
    }


def _work(job: Job, worker: Worker) -> tuple[State, list[str]]:
    vocabulary = Vocabulary(job.input("vocabulary"))
    architecture = _inherited_shape(job) or Architecture(**job.settings["architecture"])
    training = Training(**job.settings["training"])
    folder = _checkpoint_folder(job)
    mixture = Mixture(job.input("mixture"), vocabulary)
    batches = Batches(mixture, training)
    log.info(
        f"{len(mixture):,} pairs, {batches.updates_per_epoch:,} updates an epoch, "
        f"{worker.team.size} {worker.device.type} worker(s), {worker.precision}"
    )
    langs = job.settings["langs"]
    symbols = vocabulary.symbols(langs)
    trainer = build_trainer(langs, symbols, architecture, training, worker, folder.folder)
    fused = fused_parts(trainer)
    log.info(f"fast path: {', '.join(fused) or 'off'}")
    validation = Validation(job, vocabulary, trainer, worker.team)
    dev_score = validation.loss if training.select == "loss" else validation.bleu
    supervision = Supervision(
        save_every_seconds=60 * job.context["save_every_minutes"],
        progress_file=job.folder / PROGRESS,
        curves=job.folder / "tensorboard",
        time_limit=TimeLimit() if job.in_slurm else None,
    )
    loop = TrainingLoop(trainer, batches, training, folder, dev_score, supervision)
    return loop.run(job.optional_input("parent")), fused


def _keep_best(job: Job, state: State) -> Json:
    best = _checkpoint_folder(job).best(state.best_step or 0)
    # It is gone if a crash came after the copy.
    if best.exists():
        with atomic_path(job.folder / CHECKPOINT) as scratch:
            shutil.copyfile(best, scratch)
    log.info(f"selected update {state.best_step:,} of {state.step:,}")
    return {
        "selected_update": state.best_step,
        "dev_bleu": state.best_bleu,
        "dev_loss": state.best_loss,
    }


def _average(job: Job, state: State) -> Json:
    folder, wanted = _checkpoint_folder(job), job.settings["training"]["average_last"]
    if len(state.snapshots) < wanted:
        log.warning(
            f"'{job.name}' has only {len(state.snapshots)} of the {wanted} checkpoints to average, "
            "so it averages those. Train longer, or set `training.average_every`."
        )
    if not (job.folder / CHECKPOINT).exists():
        snapshots = list(map(folder.snapshot, state.snapshots))
        checkpoints.average(snapshots, folder.last, job.folder / CHECKPOINT)
    log.info(f"averaged updates {', '.join(map(str, state.snapshots))}")
    return {"averaged_updates": state.snapshots, "dev_bleu": None}


def _inherited_shape(job: Job) -> Options | None:
    """That of a checkpoint from elsewhere, if the system descends from one."""
    if "architecture" in job.settings:
        return None
    return dict(read_manifest(job.input("parent").with_name("bundle.json"))["shape"])


def write_bundle(job: Job) -> int:
    """Safe to repeat after a crash. Returns the number of parameters."""
    vocabulary, langs = Vocabulary(job.input("vocabulary")), job.settings["langs"]
    vocabulary.copy_to(job.folder, langs)
    model = load_model(job.folder / CHECKPOINT, vocabulary.symbols(langs))
    if is_convertible(model):
        convert(model, vocabulary.symbols(langs), job.folder / CONVERTED)
    return count_parameters(model)


def _checkpoint_folder(job: Job) -> checkpoints.CheckpointFolder:
    return checkpoints.CheckpointFolder(job.folder / "checkpoints")
