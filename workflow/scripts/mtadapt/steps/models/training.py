"""Training one system, and leaving its bundle."""

import logging
from functools import partial
from importlib import import_module
from typing import cast

from mtadapt.cluster import slurm
from mtadapt.config.families import declaration_of
from mtadapt.corpora.corpus import Corpus
from mtadapt.corpora.typography import Typography
from mtadapt.device import release_freed_memory
from mtadapt.encoding.framing import Framing
from mtadapt.encoding.mixture import Mixture, parts_of
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.errors import UserError
from mtadapt.installation import versions
from mtadapt.models.bundle import Bundle, family_named
from mtadapt.models.protocols import BuildsArchitectures, Learner, Start, Worker
from mtadapt.models.torch_device import precision_of
from mtadapt.plan.models.coverage import unseen_text
from mtadapt.plan.models.earlier_budget import STATE_A_BUDGET
from mtadapt.stages.encoding import EncodeSpec
from mtadapt.stages.models import MeasureSpec, TrainSpec
from mtadapt.steps.devices import take_torch_device
from mtadapt.steps.models import selection
from mtadapt.steps.models.bundling import complete
from mtadapt.steps.models.launching import run_workers
from mtadapt.steps.models.validation import Validation
from mtadapt.store.artefacts import Artefact
from mtadapt.store.files import Json
from mtadapt.store.jobs import PROGRESS, Job
from mtadapt.store.structure import is_whole_checkpoint
from mtadapt.training.batches import Batches
from mtadapt.training.checkpoints import CheckpointFolder
from mtadapt.training.loop import TrainingLoop
from mtadapt.training.state import State

log = logging.getLogger(__name__)

OUTPUT = "workers.log"


def train(spec: TrainSpec, job: Job) -> Json:
    if spec.has_unasked_budget:
        raise UserError(f"'{job.name}' is due for training. {STATE_A_BUDGET}")
    device = take_torch_device(job, fast_path=spec.fast_path, mixed_precision=spec.mixed_precision)
    nodes = slurm.job_nodes(job.nodes) if job.nodes > 1 else ["this machine"]
    first = Worker(device, count=(device.gpus or spec.cpu_workers) * len(nodes))
    job.gpus_used = device.gpus * len(nodes)
    bundle, folder = Bundle(job.folder, spec.langs, spec.model_family), CheckpointFolder(job)
    typography = _typography(spec)
    if folder.can_resume():
        reader = _learner(spec, _batches(spec), Worker())
        is_selected = is_whole_checkpoint(bundle.checkpoint) and not folder.previous.exists()
        folder.discard_damaged(reader, is_selected)
        del reader
    state, fast_parts = run_workers(partial(_work, job), first, nodes, job.folder / OUTPUT)
    release_freed_memory()
    if state.snapshots:
        chosen = selection.average(bundle, folder, state, job.name, spec.training.average_last or 1)
    else:
        chosen = selection.keep_best(bundle, folder, state)
    vocabulary = spec.vocabulary.folder
    if selection.parent_wins(spec, state, bundle, device):
        chosen = selection.keep_parent(spec, state, bundle, job.name)
        vocabulary = selection.parent_of(spec).folder
    folder.keep_only_last()
    (job.folder / PROGRESS).unlink(missing_ok=True)
    return {
        **complete(bundle, vocabulary),
        "tags": spec.settings()["tags"],
        **_inherited(spec),
        "typography": typography._asdict(),
        "updates": state.step,
        **chosen,
        "validations": state.validations,
        "seconds": round(state.seconds, 1),
        "gpus": job.gpus_used,
        "nodes": len(nodes),
        "workers": first.count,
        "fast_path": fast_parts,
        "versions": versions(),
    }


def mend(spec: TrainSpec, job: Job, result: Json) -> Json | None:
    """The rest of a bundle follows from its checkpoint. None if that is lost too."""
    bundle = Bundle(job.folder, spec.langs, spec.model_family)
    if not is_whole_checkpoint(bundle.checkpoint):
        return None
    is_parents = result.get("selected_update") == 0
    complete(bundle, selection.parent_of(spec).folder if is_parents else spec.vocabulary.folder)
    return result


def preload(spec: TrainSpec) -> None:
    family_named(spec.model_family)
    # The first optimiser would import it.
    import_module("torch._dynamo")


def measure(spec: MeasureSpec, job: Job) -> Json:
    """Describe a system's model as it is built, without training it."""
    symbols = Vocabulary(spec.vocabulary.folder).symbols(spec.langs)
    family = cast(BuildsArchitectures, family_named(spec.family))
    return {
        "recurrent_layers": 0,
        **spec.architecture.in_effect(),
        "source_symbols": len(symbols.source),
        "target_symbols": len(symbols.target),
        "parameters": family.count_parameters(spec.architecture, symbols, spec.options or {}),
    }


def _work(job: Job, worker: Worker) -> tuple[State, list[str]]:
    spec: TrainSpec = job.spec
    batches = _batches(spec)
    framing = Framing(Vocabulary(spec.vocabulary.folder), spec.langs)
    log.info(
        f"{batches.examples:,} pairs, {batches.updates_per_epoch:,} updates an epoch, "
        f"{worker.count} {worker.device.kind} worker(s), {precision_of(worker.device)}"
    )
    if worker.rank == 0 and (notice := unseen_text(batches.updates, batches.updates_per_epoch)):
        log.warning(f"'{job.name}' {notice}")
    learner = _learner(spec, batches, worker)
    validation = Validation(spec, framing, worker.device)

    def parent_score() -> float:
        if declaration_of(spec.model_family).stores_adapters:
            return validation.of_learner(learner)
        return validation.of_bundle(selection.parent_of(spec, worker.device.threads))

    loop = TrainingLoop(job, learner, worker, batches)
    log.info(f"fast path: {', '.join(loop.fast_parts) or 'off'}")
    dev_score = partial(validation.of_learner, learner)
    return loop.run(dev_score, parent_score if spec.must_beat_parent else None), loop.fast_parts


def _batches(spec: TrainSpec) -> Batches:
    mixture = Mixture(spec.mixture.folder, Vocabulary(spec.vocabulary.folder))
    return Batches(mixture, spec.training, spec.primed_share, spec.epoch_parts)


def _learner(spec: TrainSpec, batches: Batches, worker: Worker) -> Learner:
    symbols = Vocabulary(spec.vocabulary.folder).symbols(spec.langs)
    parent = spec.parent.path if spec.parent else None
    start = Start(spec.langs, symbols, spec.architecture, parent, batches.updates)
    return family_named(spec.model_family).learner(start, spec.training, worker)


def _typography(spec: TrainSpec) -> Typography:
    """It is read from the text, as subwords may turn a no-break space into a plain one."""
    encoded = (Artefact[EncodeSpec](part.resolve()) for part in parts_of(spec.mixture.folder)[0])
    corpora = [Corpus(part.spec.corpus.folder) for part in encoded]
    inherited = selection.parent_of(spec).typography if spec.parent else Typography()
    return Typography.of_corpora(corpora, spec.langs[1]).or_else(inherited)


def _inherited(spec: TrainSpec) -> Json:
    """What a bundle passes on from a first ancestor that was trained elsewhere."""
    parent = spec.parent.artefact.result() if spec.parent else {}
    inherited: Json = {key: parent[key] for key in ("shape", "pretrained") if key in parent}
    if parent.get("slots") is not None:
        inherited["slots"] = selection.trained_slots(spec)
    return inherited
