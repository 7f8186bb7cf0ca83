"""The wiring in the main Snakemake process, which has the plan."""

import atexit
import hashlib
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property, partial
from pathlib import Path
from typing import IO, Any

from mtadapt.cluster import estimates, sizing, slurm
from mtadapt.config.yaml_files import NO_CONFIG, read_yaml
from mtadapt.errors import UserError
from mtadapt.installation import CLUSTER_VARIABLE, QUIET_VARIABLE, ROOT
from mtadapt.models.learning import failure_to_learn
from mtadapt.plan import targets
from mtadapt.plan.models.coverage import unseen_text_notices
from mtadapt.plan.models.earlier_budget import STATE_A_BUDGET
from mtadapt.plan.models.endpoints import text_to_be_sent
from mtadapt.plan.plan import Plan
from mtadapt.stages.models import TrainSpec
from mtadapt.stages.retrieval import ChooseThresholdSpec, never_primes
from mtadapt.store import locks
from mtadapt.store.artefacts import Artefact
from mtadapt.store.jobs import UNUSABLE, last_error
from mtadapt.store.links import link_text
from mtadapt.store.specs import Spec
from mtadapt.wiring import enclosing, preflight
from mtadapt.wiring.freshness import Freshness
from mtadapt.wiring.requests import Requests, load_site
from mtadapt.wiring.run import Run


class PlannedWiring:
    """Answers the rules' questions from the plan: a job's inputs, resources and urgency."""

    step_options = ""

    def __init__(self, config: Mapping[str, Any], results: Path, workflow: Any) -> None:
        with _exit_plainly():
            for path in workflow.overwrite_configfiles or ():
                read_yaml(Path(path))
            in_module = enclosing.in_module(workflow)
            self._make_plan = partial(Plan.load, config, ROOT / "studies", results, in_module)
            self._plan = self._make_plan()
            site = load_site(self._plan.layers.user.site)
            preflight.check_training(self._plan)
        if not config and self._plan.store.on_disk():
            print(f"warning: {NO_CONFIG.format(Path.cwd())}", file=sys.stderr)
        if self._plan.has_unasked_budget:
            print(f"warning: {STATE_A_BUDGET}", file=sys.stderr)
        self._workflow = workflow
        self._started = time.time()
        self.requests = Requests(site)
        self._resolve = cache(self._resolve_once)
        self._in_conda = bool(workflow.deployment_settings.deployment_method)
        self._due: set[Artefact[Spec]] = set()
        self._doubts: set[str] = set()
        self._store_lock: IO[bytes] | None = None
        self.max_gpus = site.max_gpus
        self.run = Run.of(self._plan, site, self._in_conda)
        self.run.export()
        self._is_planned_again = False
        atexit.register(self._print_estimate)

    def tables(self) -> list[str]:
        folder = self._plan.results / "tables"
        return [str(folder / f"{name}.tsv") for name in self._plan.usual_tables]

    def inputs(self, folder_name: str) -> dict[str, list[str]]:
        """List a job's files by role as it enters the DAG, and in a real run write its spec."""
        artefact, store = self._artefact(folder_name), self._plan.store
        inputs = artefact.input_files()
        inputs["read_through"] = sorted({str(read.manifest) for read in artefact.read_through()})
        if not artefact.manifest.exists() and artefact not in self._due:
            self._due.add(artefact)
            self._check_before_any_job(artefact)
        if self._is_real_run:
            if self._workflow.non_local_exec:
                os.environ[CLUSTER_VARIABLE] = "1"
            self._store_lock = self._store_lock or locks.share(store.root)
            if artefact.key in self._earlier_jobs:
                job_id = self._earlier_jobs[artefact.key]
                inputs["earlier_job"] = [str(store.root / "waited" / job_id)]
            store.write_spec(artefact)
        return inputs

    def resources(self, gpus: int, nodes: int = 1) -> dict[str, object]:
        def sized(request: Callable[..., int], wildcards: Any, attempt: int) -> int:
            return request(self._artefact(wildcards.artefact).spec, gpus, attempt, nodes)

        return {
            **self.requests.placement(gpus, nodes),
            "mem_mb": partial(sized, self.requests.memory_mb),
            "runtime": partial(sized, self.requests.minutes),
        }

    def urgency(self, folder_name: str) -> int:
        """Rank a long job: after the quick ones, and first if it starts the costliest chain."""
        return self._urgencies[self._artefact(folder_name)]

    def list_errors(self) -> None:
        """Repeat the plain last lines of this run's logs, which Snakemake's messages bury."""
        logs = sorted(self._plan.results.glob("logs/*/*.log"))
        fresh = (log for log in logs if log.stat().st_mtime >= self._started)
        errors = list(filter(None, map(last_error, fresh)))
        if len(errors) > 1 and not os.environ.get(QUIET_VARIABLE):
            print("What went wrong:", *errors, sep="\n  ", file=sys.stderr)

    def list_warnings(self) -> None:
        """Repeat the finished jobs' warnings, which on a cluster never reach this console."""
        finished = (artefact for artefact in self._due if artefact.manifest.exists())
        for warning in sorted(filter(None, map(_warning_about, finished))):
            print(f"warning: {warning}", file=sys.stderr)

    def made_elsewhere(self) -> str | None:
        """Name the batch of files that an enclosing workflow must make first, if there are any."""
        paths = "\n".join(self.awaited)
        return hashlib.sha256(paths.encode()).hexdigest()[:12] if paths else None

    @cached_property
    def awaited(self) -> list[str]:
        """The content of these files is in our keys, so the plan is made again once they exist."""
        if not self._plan.in_module:
            return []
        with _exit_plainly():
            return enclosing.files_made_by_rules(self._workflow, self._plan)

    def plan_again(self) -> None:
        if not self._is_planned_again:
            self._is_planned_again = True
            with _exit_plainly():
                self._plan = self._make_plan()
            self._resolve.cache_clear()

    def link_inputs(self, name: str) -> dict[str, list[str]]:
        """List what a target's link waits for, and force the link if it is stale."""
        target, results = self._resolve(name), self._plan.results
        with _exit_plainly():
            is_stale = self._freshness.is_stale(name)
            preflight.refuse_replacing_input(self._plan, results / name)
        if is_stale:
            self._workflow.dag.force(results / name)
        return {
            "stored": [str(target.file.artefact.manifest)],
            "companions": [str(results / other) for other in target.companions],
            "unsound": sorted(self._freshness.unsound_behind(target.file.artefact)),
        }

    def link_text(self, target: str) -> str:
        return link_text(self._plan.results / target, self._resolve(target).file.path)

    def _check_before_any_job(self, due: Artefact[Spec]) -> None:
        if isinstance(due.spec, TrainSpec):
            for notice in unseen_text_notices(self._plan, [due]):
                print(f"warning: {notice}", file=sys.stderr)
            if self.run.nodes > 1 and self._nodes_problem:
                sys.exit(f"error: {self._nodes_problem}")
        doubt = preflight.doubt_about(due.spec, self._has_gpus)
        if doubt and doubt not in self._doubts:
            self._doubts.add(doubt)
            print(f"warning: {doubt}", file=sys.stderr)
        # A conda environment has packages of its own.
        if self._is_real_run and not self._in_conda:
            with _exit_plainly():
                preflight.require_packages(due.spec)

    @cached_property
    def _nodes_problem(self) -> str | None:
        # A dry run hides its executor.
        if not self._is_real_run:
            return self.requests.why_over_the_limit(self.run.gpus, self.run.nodes)
        if self._workflow.executor_plugin.name != "slurm":
            return (
                f"`resources.nodes` is {self.run.nodes}, but only SLURM can give a training "
                "several nodes. Add `--profile slurm`, or set `resources: {nodes: 1}`."
            )
        return self.requests.why_never_granted(self.run.gpus, self.run.nodes)

    def _print_estimate(self) -> None:
        """End a dry run with what its jobs would cost. A cluster is taken to have GPUs."""
        workflow = self._workflow
        if workflow.execution_settings is None or not workflow.dryrun or workflow.dag is None:
            return
        due = {}
        for job in workflow.dag.needrun_jobs(exclude_finished=False):
            if enclosing.is_ours(job) and "artefact" in job.wildcards_dict:
                gpus = int(job.resources.get("gpu") or 0)
                due[self._artefact(job.wildcards.artefact)] = gpus if self._has_gpus else 0
        if due:
            print(estimates.estimate(self._plan.store, due, self.run.threads))
        if self.run.nodes > 1 and any(isinstance(job.spec, TrainSpec) for job in due):
            print(f"Each training takes {self.run.nodes} nodes, with {self.run.gpus} GPU(s) each.")
        for notice in text_to_be_sent(due):
            print(notice)

    @cached_property
    def _has_gpus(self) -> bool:
        """A dry run hides its executor, but only a cluster's profile needs to set `jobs`."""
        is_on_a_cluster = self._workflow.resource_settings.nodes
        return bool(self.run.gpus and (is_on_a_cluster or shutil.which("nvidia-smi")))

    @cached_property
    def _is_real_run(self) -> bool:
        return self._workflow.execution_settings is not None and not self._workflow.dryrun

    @cached_property
    def _freshness(self) -> Freshness:
        instead = None if self._is_real_run else self._workflow.dag.force
        return Freshness(self._plan, self._resolve, instead)

    @cached_property
    def _earlier_jobs(self) -> dict[str, str]:
        """The ids of the SLURM jobs that outlived a run that died, by their artefacts' keys."""
        if self._workflow.executor_plugin.name != "slurm":
            return {}
        with _exit_plainly():
            return slurm.live_jobs(Path.cwd())

    def _resolve_once(self, target: str) -> targets.Target:
        # Snakemake knows its targets only once it has read the Snakefile.
        asked = self._workflow.dag_settings.targets if self._workflow.dag_settings else ()
        self._plan.requested = {str(Path(path).absolute()) for path in asked}
        with _exit_plainly():
            return targets.resolve(self._plan, target)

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


def _warning_about(finished: Artefact[Spec]) -> str | None:
    if isinstance(finished.spec, ChooseThresholdSpec) and finished.result()["min_sim"] is None:
        return never_primes(finished.name)
    if isinstance(finished.spec, TrainSpec):
        return failure_to_learn(finished)
    return finished.result().get(UNUSABLE)


def checked(config_file: str) -> str:
    """Return the path of a file that parses. Snakemake's error names neither file nor line."""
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
