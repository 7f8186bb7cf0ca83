"""The errors and warnings of a run, which Snakemake's own messages bury."""

from pathlib import Path

from mtadapt.models.learning import failure_to_learn
from mtadapt.stages.models import TrainSpec
from mtadapt.stages.retrieval import ChooseThresholdSpec, never_primes
from mtadapt.store.artefacts import Artefact
from mtadapt.store.jobs import UNUSABLE, last_error
from mtadapt.store.specs import Spec


def warning_about(finished: Artefact[Spec]) -> str | None:
    if isinstance(finished.spec, ChooseThresholdSpec) and finished.result()["min_sim"] is None:
        return never_primes(finished.name)
    if isinstance(finished.spec, TrainSpec):
        return failure_to_learn(finished)
    return finished.result().get(UNUSABLE)


def errors_since(started: float, logs: Path) -> list[str]:
    """The last line of each log that this run has written, if it is a plain message."""
    fresh = [log for log in sorted(logs.glob("*/*.log")) if log.stat().st_mtime >= started]
    return list(filter(None, map(last_error, fresh)))
