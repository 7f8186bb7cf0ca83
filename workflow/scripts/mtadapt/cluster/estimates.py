"""What the jobs that are due will cost: a guess from sizes, corrected by finished jobs."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from typing import Any, NamedTuple

from mtadapt.cluster import sizing
from mtadapt.config.schema.retrieval import PrimeSettings
from mtadapt.errors import UserError
from mtadapt.stages.kinds import ModelSpec
from mtadapt.stages.models import BacktranslateSpec, DecodeSpec, TrainSpec
from mtadapt.stages.sizes import BYTES_A_TOKEN, text_bytes
from mtadapt.stages.sources import FetchModelSpec
from mtadapt.store.artefacts import Artefact
from mtadapt.store.files import read_manifest
from mtadapt.store.jobs import USAGE, seconds_of
from mtadapt.store.specs import SPECS
from mtadapt.store.store import Store

Job = Artefact[Any]
JOBS_CONSULTED = 20
_HEAVY = (TrainSpec, DecodeSpec, BacktranslateSpec)
# Without finished jobs: what one core of a laptop does.
_SECONDS_TO_START, _SECONDS_TO_LOAD_TORCH, _SECONDS_A_BYTE = 1.5, 10, 1e-6
_CPU_OPERATIONS, _GPU_OPERATIONS = 40e9, sizing.GPU_OPERATIONS / 60
# A core multiplies the wide matrices of a larger model twice as fast.
_MOST_PARAMETERS_AT_THAT_RATE = 20e6
_FOR_VALIDATION = 1.3


class _Cost(NamedTuple):
    seconds: float
    stored_bytes: float


def estimate(store: Store, due: Mapping[Job, int], threads: int) -> str:
    """Say what hours and disk the jobs will take. `due` gives the GPUs of each."""
    informed, factors = 0, cache(partial(_factors, store))
    gpu_seconds = cpu_seconds = stored = 0.0
    for job, gpus in due.items():
        if isinstance(job.spec, TrainSpec) and store.equivalent(job):
            informed += 1
            continue
        guess, learnt = _guess(job, gpus), factors(job.stage.name, bool(gpus))
        seconds = guess.seconds * (learnt.seconds if learnt else 1)
        gpu_seconds += seconds * gpus
        cpu_seconds += seconds * (threads if isinstance(job.spec, _HEAVY) else 1)
        stored += guess.stored_bytes * (learnt.stored_bytes if learnt else 1)
        informed += bool(learnt)
    disk = f"{stored / 1e9:,.1f} GB" if stored >= 1e9 else f"{max(stored / 1e6, 1):,.0f} MB"
    return (
        f"Estimate for {len(due):,} job(s): {_hours(gpu_seconds / 3600)} GPU-hours, "
        f"{_hours(cpu_seconds / 3600)} CPU-hours and {disk} of disk.\n"
        f"{_basis(store, due, informed)}."
    )


def _basis(store: Store, due: Collection[Job], informed: int) -> str:
    """`informed` counts the jobs that have finished ones like them."""
    basis = f"{informed:,} of these are judged by this project's finished jobs"
    if informed < len(due):
        basis += ", and the others by their sizes, which may be off severalfold"
    if not informed:
        basis = "No such job has finished here, so this may be off severalfold"
    if any(isinstance(job.spec, FetchModelSpec) for job in due):
        millions = sizing.USUAL_PRETRAINED_PARAMETERS / 1e6
        basis += f".\nUntil it is downloaded, a model is taken to have {millions:.0f}M weights"
    reusable = sum(isinstance(job.spec, TrainSpec) and store.may_be_reused(job) for job in due)
    if reusable:
        basis += (
            f".\n{reusable:,} of the trainings are stored already, and are taken over in seconds "
            "if their text proves unchanged"
        )
    return basis


def _hours(hours: float) -> str:
    if hours >= 10 or not hours:
        return f"{hours:,.0f}"
    return f"{hours:.1f}" if hours >= 1 else f"{max(hours, 0.01):.2f}"


def _factors(store: Store, stage: str, on_gpu: bool) -> _Cost | None:
    """How far the guesses were off for the latest finished jobs."""
    pairs = list(islice(_guessed_and_measured(store, SPECS[stage], on_gpu), JOBS_CONSULTED))
    if not pairs:
        return None
    guessed, measured = (map(sum, zip(*side, strict=True)) for side in zip(*pairs, strict=True))
    return _Cost(*(real / guess for real, guess in zip(measured, guessed, strict=True)))


def _guessed_and_measured(store: Store, kind: Any, on_gpu: bool) -> Iterator[tuple[_Cost, _Cost]]:
    for job in store.finished(kind):
        # Its inputs may have been pruned.
        with suppress(UserError, OSError):
            used = read_manifest(job.folder / USAGE)
            seconds = seconds_of(job) + _SECONDS_TO_START
            size = sum(path.stat().st_size for path in job.folder.rglob("*") if path.is_file())
            if bool(used["gpus"]) == on_gpu:
                yield _guess(job, used["gpus"]), _Cost(seconds, size)


def _guess(job: Job, gpus: int) -> _Cost:
    spec, text = job.spec, text_bytes(job)
    if isinstance(spec, TrainSpec):
        by_epochs = (
            6 * sizing.parameters(spec) * text / BYTES_A_TOKEN * (spec.training.max_epochs or 0)
        )
        operations = min(filter(None, [sizing.training_operations(spec), by_epochs]))
        computing = _seconds(operations, spec, spec.priming, gpus)
        seconds = _SECONDS_TO_LOAD_TORCH + _FOR_VALIDATION * computing
        return _Cost(seconds, sizing.stored_bytes(spec))
    if isinstance(spec, DecodeSpec | BacktranslateSpec):
        weights = sum(sizing.parameters(model.spec) for model in spec.models)
        operations = 2 * weights * spec.decoding.beam * text / BYTES_A_TOKEN
        priming = spec.priming if isinstance(spec, DecodeSpec) else None
        computing = _seconds(operations, spec.models[0].spec, priming, gpus)
        return _Cost(2 * _SECONDS_TO_START + computing, 1e4 + text)
    if isinstance(spec, ModelSpec):
        return _Cost(2 * _SECONDS_TO_LOAD_TORCH, 9 * sizing.parameters(spec))
    if isinstance(spec, FetchModelSpec):
        return _Cost(2 * _SECONDS_TO_LOAD_TORCH, 4 * sizing.USUAL_PRETRAINED_PARAMETERS)
    return _Cost(_SECONDS_TO_START + _SECONDS_A_BYTE * text, 1e4 + text)


def _seconds(
    operations: float, model: ModelSpec, priming: PrimeSettings | None, gpus: int
) -> float:
    """`operations` are those of plain pairs, each side of which passes half of the model."""
    operations *= 1 + (priming.m if priming else 0)
    operations *= 2 if sizing.language_model_mb(model) else 1
    is_large = sizing.parameters(model) > _MOST_PARAMETERS_AT_THAT_RATE
    return operations / (gpus * _GPU_OPERATIONS or _CPU_OPERATIONS * (2 if is_large else 1))
