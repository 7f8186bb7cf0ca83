"""The wiring in the main Snakemake process, which has the plan."""

import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mtadapt.cluster import sizing, slurm
from mtadapt.config.yaml_files import read_yaml
from mtadapt.errors import UserError
from mtadapt.installation import FAIRSEQ_IS_MISSING, SENTENCE_MODELS_ARE_MISSING
from mtadapt.plan import targets
from mtadapt.plan.plan import Plan
from mtadapt.stages.aligning import ComparingSpec
from mtadapt.stages.kinds import ModelSpec
from mtadapt.stages.models import TrainSpec
from mtadapt.stages.retrieval import EmbedSentencesSpec
from mtadapt.store import locks
from mtadapt.store.artefacts import Artefact
from mtadapt.store.links import link_text, refresh_stamp
from mtadapt.store.specs import Spec
from mtadapt.wiring.failures import errors_since
from mtadapt.wiring.requests import Requests, load_site
from mtadapt.wiring.run import Run


class PlannedWiring:
    step_options = ""

    def __init__(self, config: Mapping[str, Any], root: Path, results: Path, workflow: Any) -> None:
        with _exit_plainly():
            for path in workflow.overwrite_configfiles or ():
                read_yaml(Path(path))
            self._plan = Plan(config, root / "studies", results)
            site = load_site(root, self._plan.layers.user.site)
        self._workflow = workflow
        self._started = time.time()
        self._requests = Requests(site)
        self._resolve = cache(self._resolve_once)
        self.stamp = cache(self._refresh_stamp)
        self.max_gpus = site.max_gpus
        wanted = self._plan.layers.resources
        gpus = min(wanted.gpus, site.max_gpus or wanted.gpus)
        self.run = Run(str(results), wanted.threads, gpus, wanted.cpu_fallback, site.setup)
        self.run.export()

    def tables(self) -> list[str]:
        folder = self._plan.results / "tables"
        return [str(folder / f"{name}.tsv") for name in self._plan.usual_tables]

    def inputs(self, folder_name: str) -> dict[str, list[str]]:
        """Called as a job enters the DAG, which is when its spec is written."""
        artefact = self._artefact(folder_name)
        inputs = artefact.input_files()
        if self._workflow.execution_settings is not None and not self._workflow.dryrun:
            if self._workflow.executor_plugin.name == "local":
                # Under this limit, each job that ends adds a timer that then fires every second.
                self._workflow.scheduling_settings.max_jobs_per_timespan = None
            is_fairseqs = isinstance(spec := artefact.spec, ModelSpec) and spec.family == "fairseq"
            if is_fairseqs and not artefact.manifest.exists():
                self._require("fairseq", FAIRSEQ_IS_MISSING)
            if (
                isinstance(spec, EmbedSentencesSpec | ComparingSpec)
                and not artefact.manifest.exists()
            ):
                self._require("sentence_transformers", SENTENCE_MODELS_ARE_MISSING)
            if job_id := self._earlier_jobs.get(artefact.key):
                inputs["earlier_job"] = [str(self._plan.store.root / "waited" / job_id)]
            self._plan.store.write_spec(artefact)
        return inputs

    def resources(self, gpus: int) -> dict[str, object]:
        def sized(request: Callable[[Spec, int, int], int], wildcards: Any, attempt: int) -> int:
            return request(self._artefact(wildcards.artefact).spec, gpus, attempt)

        return {
            **self._requests.placement(gpus),
            "mem_mb": partial(sized, self._requests.memory_mb),
            "runtime": partial(sized, self._requests.minutes),
        }

    def urgency(self, folder_name: str) -> int:
        """Below zero, so that quick jobs go first. Then the start of the costliest chain."""
        return self._urgencies[self._artefact(folder_name)]

    def list_errors(self) -> None:
        if len(errors := errors_since(self._started, self._plan.results / "logs")) > 1:
            print("What went wrong:", *errors, sep="\n  ", file=sys.stderr)

    def stored(self, target: str) -> str:
        return str(self._resolve(target).file.artefact.manifest)

    def companions(self, target: str) -> list[str]:
        return [str(self._plan.results / other) for other in self._resolve(target).companions]

    def link_text(self, target: str) -> str:
        return link_text(self._plan.results / target, self._resolve(target).file.path)

    @cached_property
    def _earlier_jobs(self) -> dict[str, str]:
        """Take over from a run that died: drop its locks, and find the jobs that outlived it."""
        with locks.alone_in(self._plan.store.root) as no_other_run:
            if no_other_run:
                for stale in Path(".snakemake", "locks").glob("*.lock"):
                    stale.unlink()
        self._run_lock = locks.share(self._plan.store.root)
        if self._workflow.executor_plugin.name != "slurm":
            return {}
        with _exit_plainly():
            return slurm.live_jobs(Path.cwd())

    def _require(self, module: str, message: str) -> None:
        """Say so now, and not after hours of cleaning. A conda environment has its own."""
        if not self._workflow.deployment_settings.deployment_method and not find_spec(module):
            sys.exit(f"error: {message}")

    def _resolve_once(self, target: str) -> targets.Target:
        # Snakemake knows its targets only once it has read the Snakefile.
        asked = self._workflow.dag_settings.targets if self._workflow.dag_settings else ()
        self._plan.requested = {str(Path(each).absolute()) for each in asked}
        with _exit_plainly():
            return targets.resolve(self._plan, target)

    def _refresh_stamp(self, target: str) -> str:
        stamp = self._plan.store.root / "stamps" / f"{target}.stamp"
        with _exit_plainly():
            refresh_stamp(stamp, self._plan.results / target, self._resolve(target).file.path)
        return str(stamp)

    def _artefact(self, folder_name: str) -> Artefact[Spec]:
        artefact = self._plan.store.find(Artefact(Path(folder_name)).key)
        if artefact is None:
            sys.exit(f"error: {folder_name} is not made by the current config.")
        return artefact

    @cached_property
    def _urgencies(self) -> dict[Artefact[Spec], int]:
        chains = dict.fromkeys(self._plan.store, 0.0)
        for artefact in reversed(chains):
            if isinstance(artefact.spec, TrainSpec):
                chains[artefact] += sizing.training_operations(artefact.spec)
            for source in artefact.upstream():
                chains[source] = max(chains[source], chains[artefact])
        costliest_first = sorted(chains, key=chains.__getitem__, reverse=True)
        return {artefact: -rank for rank, artefact in enumerate(costliest_first, 1)}


def checked(config_file: str) -> str:
    """Snakemake's own message on a syntax error names neither the file nor the line."""
    with _exit_plainly():
        read_yaml(Path(config_file))
    return config_file


@contextmanager
def _exit_plainly() -> Iterator[None]:
    """Snakemake would wrap any other exception in a traceback."""
    try:
        yield
    except (UserError, OSError) as error:
        sys.exit(f"error: {error}")
