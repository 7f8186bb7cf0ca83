"""Training one system, and leaving its bundle."""

import logging
import shutil
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from mtadapt.cluster.slurm import TimeLimit
from mtadapt.corpora.corpus import Corpus
from mtadapt.encoding.mixture import Mixture
from mtadapt.encoding.subwords import Subwords
from mtadapt.encoding.tags import Tagging
from mtadapt.metrics.scores import bleu
from mtadapt.nmt import checkpoints
from mtadapt.nmt.batches import Batches
from mtadapt.nmt.conversion import convert
from mtadapt.nmt.ctranslate2_engine import CTranslate2Engine
from mtadapt.nmt.device import visible_gpus
from mtadapt.nmt.fairseq_engine import FairseqEngine
from mtadapt.nmt.loop import State, Supervision, TrainingLoop
from mtadapt.nmt.models import build_trainer, restore_model
from mtadapt.nmt.settings import Architecture, Search, Training
from mtadapt.nmt.workers import Team, Worker, run_workers
from mtadapt.steps.priming import memory_of
from mtadapt.store.files import Json, atomic_path
from mtadapt.store.jobs import PROGRESS, Job
from mtadapt.translator.bundle import CHECKPOINT, CONVERTED
from mtadapt.translator.translator import Engine, Translator

log = logging.getLogger(__name__)


def train(job: Job) -> Json:
    gpus = job.usable_gpus(visible_gpus())
    workers = gpus or job.context["cpu_workers"]
    team = Team(workers, gpus > 0, job.threads, job.context["mixed_precision"])
    state = run_workers(partial(_work, job), team)
    parameters = _write_bundle(job, state)
    log.info(f"selected update {state.best_step:,} of {state.step:,}")
    return {
        "langs": job.settings["langs"],
        "tags": job.settings["tags"],
        "parameters": parameters,
        "updates": state.step,
        "selected_update": state.best_step,
        "dev_bleu": state.best_bleu,
        "validations": state.validations,
        "seconds": round(state.seconds, 1),
        "gpus": gpus,
        "workers": workers,
    }


def _work(job: Job, worker: Worker) -> State:
    subwords = Subwords(job.input("vocabulary"))
    architecture = Architecture(**job.settings["architecture"])
    training = Training(**job.settings["training"])
    folder = _checkpoint_folder(job)
    mixture = Mixture(job.input("mixture"), subwords)
    batches = Batches(mixture, training)
    log.info(
        f"{len(mixture):,} pairs, {batches.updates_per_epoch:,} updates an epoch, "
        f"{worker.team.size} {worker.device.type} worker(s), {worker.precision}"
    )
    langs = job.settings["langs"]
    trainer = build_trainer(langs, subwords.symbols, architecture, training, worker, folder.folder)
    dev_bleu = partial(_dev_bleu, job, subwords, Search(beam=training.dev_beam), worker.team)
    supervision = Supervision(
        save_every_seconds=60 * job.context["save_every_minutes"],
        progress_file=job.folder / PROGRESS,
        time_limit=TimeLimit() if job.in_slurm else None,
    )
    loop = TrainingLoop(trainer, batches, training, folder, dev_bleu, supervision)
    return loop.run(job.optional_input("parent"))


def _dev_bleu(job: Job, subwords: Subwords, search: Search, team: Team, model: Any) -> float:
    source, target = job.settings["langs"]
    outputs: list[str] = []
    references: list[str] = []
    translator = Translator(_engine(model, subwords, team), subwords, [source, target], search)
    for number, corpus in enumerate(map(Corpus, job.inputs("dev"))):
        tagging = Tagging(**job.settings["dev_taggings"][number])
        memory = memory_of(job, subwords, number)
        answers = translator.translate_segments(
            corpus.segments([source]), tagging, primes=memory.primes() if memory else None
        )
        outputs += [answer.text for _, answer in answers]
        references += corpus.side(target)
    return bleu(outputs, references, target)


def _engine(model: Any, subwords: Subwords, team: Team) -> Engine:
    # On a GPU, a converted copy would compete with training for memory.
    if team.on_gpus:
        return FairseqEngine(model)
    with tempfile.TemporaryDirectory() as scratch:
        convert(model, subwords.symbols, Path(scratch, CONVERTED))
        return CTranslate2Engine(Path(scratch, CONVERTED), subwords.symbols, 0, team.threads)


def _write_bundle(job: Job, state: State) -> int:
    """Safe to repeat after a crash. Returns the number of parameters."""
    folder = _checkpoint_folder(job)
    best = folder.best(state.best_step or 0)
    if best.exists():
        with atomic_path(job.folder / CHECKPOINT) as scratch:
            shutil.copyfile(best, scratch)
    folder.keep_only_last()
    (job.folder / PROGRESS).unlink(missing_ok=True)
    subwords = Subwords(job.input("vocabulary"))
    for path in subwords.files:
        with atomic_path(job.folder / path.name) as scratch:
            shutil.copyfile(path, scratch)
    for lang in job.settings["langs"]:
        subwords.write_dictionary(job.folder / f"dict.{lang}.txt")
    model = restore_model(checkpoints.load(job.folder / CHECKPOINT), subwords.symbols)
    convert(model, subwords.symbols, job.folder / CONVERTED)
    return sum(parameter.numel() for parameter in model.parameters())


def _checkpoint_folder(job: Job) -> checkpoints.CheckpointFolder:
    return checkpoints.CheckpointFolder(job.folder / "checkpoints")
