"""What a run fixes for all its jobs, and hands to them through the environment."""

import hashlib
import json
import os
import shlex
import sys
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from mtadapt.config.schema.site import Site
from mtadapt.installation import PACKAGE, versions
from mtadapt.plan.plan import Plan

_VARIABLE = "MTADAPT_RUN"


@dataclass(frozen=True)
class Run:
    results: str
    threads: int
    gpus: int
    cpu_fallback: bool
    setup: str | None
    has_gpu_faiss: bool = False
    nodes: int = 1
    """Of a training. Each has the `threads` and the `gpus`."""

    @classmethod
    def of(cls, plan: Plan, site: Site, in_conda: bool) -> Self:
        wanted, results = plan.layers.resources, str(plan.results)
        gpus = min(wanted.gpus, site.max_gpus or wanted.gpus)
        has_gpu_faiss = not in_conda and bool(versions(("faiss-gpu",)))
        return cls(
            results,
            wanted.threads,
            gpus,
            wanted.cpu_fallback,
            site.setup,
            has_gpu_faiss,
            wanted.nodes,
        )

    def export(self) -> None:
        """sbatch copies the environment, so a later edit of the config cannot reach the job."""
        os.environ[_VARIABLE] = json.dumps(asdict(self))

    @classmethod
    def inherited(cls) -> Self:
        return cls(**json.loads(os.environ[_VARIABLE]))

    def command(self, in_conda: bool, on_cluster: bool) -> str:
        """Run the package that lies beside the Snakefile, whatever else is installed."""
        scripts = shlex.quote(str(_package_alone()))
        python = "python" if in_conda else shlex.quote(sys.executable)
        # The job's shell adds its own PYTHONPATH, which a cluster's modules may have set.
        step = f"PYTHONPATH={scripts}${{PYTHONPATH:+:$PYTHONPATH}} {python} -P -m mtadapt"
        # Module systems read unset variables, which Snakemake's shell forbids.
        return f"set +u\n{self.setup}\n{step}" if on_cluster and self.setup else step


def _package_alone() -> Path:
    """An installed package has neighbours, which would hide those of PYTHONPATH or conda."""
    if all(path == PACKAGE for path in PACKAGE.parent.iterdir()):
        return PACKAGE.parent
    folder = Path(".snakemake", "mtadapt", hashlib.sha256(bytes(PACKAGE)).hexdigest()[:12])
    folder.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        (folder / PACKAGE.name).symlink_to(PACKAGE)
    return folder.resolve()
