"""The wiring inside a cluster job, where Snakemake reads the Snakefile again.

The config may have changed since the job was queued, so it is not read.
"""

from pathlib import Path

from mtadapt.store.jobs import Job
from mtadapt.store.stages import STAGES
from mtadapt.wiring.run import Run


class QueuedWiring:
    max_gpus = None

    def __init__(self) -> None:
        self.run = Run.inherited()
        self.step_options = "--in-slurm" + ("" if self.run.cpu_fallback else " --require-gpus")

    def tables(self) -> list[str]:
        return []

    def inputs(self, stage: str, folder_name: str) -> dict[str, list[str]]:
        store = Path(self.run.results, "store")
        sources = Job(store / stage / folder_name).spec["inputs"]
        return {role: [_path(store, source) for source in sources[role]] for role in sources}

    def resources(self, stage: str) -> dict[str, object]:
        return {"gpu": gpus} if (gpus := self.run.gpus_for(stage)) else {}

    def urgency(self, folder_name: str) -> int:
        return 0


def _path(store: Path, source: dict[str, str]) -> str:
    if "raw" in source:
        return source["raw"]
    stage, folder, *_ = Path(source["stored"]).parts
    return str(store / stage / folder / STAGES[stage].manifest)
