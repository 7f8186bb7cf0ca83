"""The wiring inside a cluster job, where Snakemake reads the Snakefile again.

The config may have changed since the job was queued, so it is not read.
"""

from pathlib import Path

from mtadapt import stages  # noqa: F401
from mtadapt.store.artefacts import Artefact
from mtadapt.wiring.run import Run


class QueuedWiring:
    """Gives the rules what `PlannedWiring` does, from the stored specs and the inherited run."""

    max_gpus = requests = None

    def __init__(self) -> None:
        self.run = Run.inherited()
        self.step_options = "--in-slurm" + ("" if self.run.cpu_fallback else " --require-gpus")

    def tables(self) -> list[str]:
        return []

    def inputs(self, folder_name: str) -> dict[str, list[str]]:
        (folder,) = Path(self.run.results, "store").glob(f"*/{folder_name}")
        return Artefact(folder).input_files()

    def resources(self, gpus: int, nodes: int = 1) -> dict[str, object]:
        """Those of the step, which runs on one node, and starts the workers on the others."""
        return {"gpu": gpus} if gpus else {}

    def urgency(self, folder_name: str) -> int:
        return 0
