"""The wiring in the main Snakemake process, which has the plan."""

import atexit
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from mtadapt.cluster import estimates, sizing, slurm
from mtadapt.config.yaml_files import NO_CONFIG, read_yaml
from mtadapt.errors import UserError
from mtadapt.installation import QUIET_VARIABLE, versions
from mtadapt.plan import targets
from mtadapt.plan.models.coverage import unseen_text_notices
from mtadapt.plan.models.earlier_budget import STATE_A_BUDGET
from mtadapt.plan.plan import Plan
from mtadapt.stages.models import TrainSpec
from mtadapt.store import locks
from mtadapt.store.artefacts import Artefact
from mtadapt.store.links import link_text
from mtadapt.store.specs import Spec
from mtadapt.wiring import dag, preflight, run_locks
from mtadapt.wiring.failures import errors_since, warning_about
from mtadapt.wiring.foreign_files import ForeignFiles, batch_name
from mtadapt.wiring.freshness import Freshness
from mtadapt.wiring.requests import Requests, load_site
from mtadapt.wiring.run import Run


class PlannedWiring:
    step_options = ""

    def __init__(self, config: Mapping[str, Any], root: Path, results: Path, workflow: Any) -> None:
        with _exit_plainly():
            for path in workflow.overwrite_configfiles or ():
                read_yaml(Path(path))
            in_module = workflow.modifier.parent_modifier is not None
            self._make_plan = partial(Plan, config, root / "studies", results, in_module)
            self._plan = self._make_plan()
            site = load_site(root, self._plan.layers.user.site)
            preflight.check_fairseq_flags(self._plan)
        if not config and self._plan.store.on_disk():
            print(f"warning: {NO_CONFIG.format(Path.cwd())}", file=sys.stderr)
        if self._plan.has_unasked_budget:
            print(f"warning: {STATE_A_BUDGET}", file=sys.stderr)
        # An enclosing workflow's locks are its own business.
        if not in_module:
            run_locks.take_over()
        self._workflow = workflow
        self._started = time.time()
        self._requests = Requests(site)
        self._resolve = cache(self._resolve_once)
        self._in_conda = bool(workflow.deployment_settings.deployment_method)
        self._due: set[Artefact[Spec]] = set()
        self._announced: set[Artefact[Spec]] = set()
        self.max_gpus = site.max_gpus
        wanted = self._plan.layers.resources
        gpus = min(wanted.gpus, site.max_gpus or wanted.gpus)
        has_gpu_faiss = not self._in_conda and bool(versions(("faiss-gpu",)))
        self.run = Run(
            str(results), wanted.threads, gpus, wanted.cpu_fallback, site.setup, has_gpu_faiss
        )
        self.run.export()
        self._is_planned_again = False
        atexit.register(self._print_estimate)

    def tables(self) -> list[str]:
        folder = self._plan.results / "tables"
        return [str(folder / f"{name}.tsv") for name in self._plan.usual_tables]

    def inputs(self, folder_name: str) -> dict[str, list[str]]:
        """Called as a job enters the DAG, which is when its spec is written."""
        artefact, earlier_jobs = self._artefact(folder_name), self._earlier_jobs
        inputs = artefact.input_files()
        inputs["read_through"] = sorted({str(own.manifest) for own in artefact.read_through()})
        if isinstance(artefact.spec, TrainSpec) and not artefact.manifest.exists():
            self._announce(artefact)
        if self._is_real_run:
            # A conda environment has packages of its own.
            if not self._in_conda and not artefact.manifest.exists():
                with _exit_plainly():
                    preflight.require_packages(artefact.spec)
            if not artefact.manifest.exists():
                self._due.add(artefact)
            if job_id := earlier_jobs.get(artefact.key):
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
        errors = errors_since(self._started, self._plan.results / "logs")
        if len(errors) > 1 and not os.environ.get(QUIET_VARIABLE):
            print("What went wrong:", *errors, sep="\n  ", file=sys.stderr)

    def list_warnings(self) -> None:
        """On a cluster, a job's own warnings never reach this console."""
        finished = (artefact for artefact in self._due if artefact.manifest.exists())
        for warning in sorted(filter(None, map(warning_about, finished))):
            print(f"warning: {warning}", file=sys.stderr)

    def made_elsewhere(self) -> str | None:
        """A name for the files that an enclosing workflow must make first, if there are any."""
        return batch_name(self._foreign_files) if self._foreign_files else None

    def awaited(self) -> list[str]:
        return self._foreign_files

    def plan_again(self) -> None:
        if not self._is_planned_again:
            self._is_planned_again = True
            with _exit_plainly():
                self._plan = self._make_plan()
            self._resolve.cache_clear()

    def link_inputs(self, name: str) -> dict[str, list[str]]:
        target, results = self._resolve(name), self._plan.results
        with _exit_plainly():
            is_stale = self._freshness.is_stale(name)
            preflight.refuse_replacing_input(self._plan, results / name)
        if is_stale:
            dag.force(self._workflow, results / name)
        return {
            "stored": [str(target.file.artefact.manifest)],
            "companions": [str(results / other) for other in target.companions],
            "unsound": sorted(self._freshness.unsound_behind(target.file.artefact)),
        }

    def link_text(self, target: str) -> str:
        return link_text(self._plan.results / target, self._resolve(target).file.path)

    @cached_property
    def _foreign_files(self) -> list[str]:
        with _exit_plainly():
            is_module = self._plan.in_module
            return ForeignFiles(self._workflow, self._plan).made_by_rules() if is_module else []

    def _announce(self, training: Artefact[Spec]) -> None:
        """Say what a user should know before any job starts."""
        if training not in self._announced:
            self._announced.add(training)
            for notice in unseen_text_notices(self._plan, [training]):
                print(f"warning: {notice}", file=sys.stderr)

    def _print_estimate(self) -> None:
        """At the end of a dry run. A cluster is taken to have GPUs."""
        workflow = self._workflow
        if workflow.execution_settings is None or not workflow.dryrun or workflow.dag is None:
            return
        # A dry run hides its executor, but only a cluster's profile needs to set `jobs`.
        has_gpus = workflow.resource_settings.nodes or shutil.which("nvidia-smi")
        due = {
            self._artefact(name): int(job.resources.get("gpu") or 0) if has_gpus else 0
            for job in workflow.dag.needrun_jobs(exclude_finished=False)
            if dag.is_ours(job) and (name := job.wildcards_dict.get("artefact"))
        }
        if due:
            print(estimates.in_words(estimates.estimate(self._plan.store, due, self.run.threads)))

    @cached_property
    def _is_real_run(self) -> bool:
        return self._workflow.execution_settings is not None and not self._workflow.dryrun

    @cached_property
    def _freshness(self) -> Freshness:
        instead = None if self._is_real_run else partial(dag.force, self._workflow)
        return Freshness(self._plan, self._resolve, instead)

    @cached_property
    def _earlier_jobs(self) -> dict[str, str]:
        """Adapt Snakemake to our jobs, and find those that outlived a run that died."""
        workflow, root = self._workflow, self._plan.store.root
        dag.trust_keys(workflow)
        if not self._is_real_run:
            return {}
        self._run_lock = locks.share(root)
        dag.ignore_clock_skew(workflow)
        if workflow.executor_plugin.name == "local":
            # Under this limit, each job that ends adds a timer that then fires every second.
            workflow.scheduling_settings.max_jobs_per_timespan = None
        if workflow.executor_plugin.name != "slurm":
            return {}
        from mtadapt.wiring.executor import adapt_plugin  # noqa: PLC0415

        adapt_plugin(workflow.executor_plugin, self._requests)
        with _exit_plainly():
            return slurm.live_jobs(Path.cwd())

    def _resolve_once(self, target: str) -> targets.Target:
        # Snakemake knows its targets only once it has read the Snakefile.
        asked = self._workflow.dag_settings.targets if self._workflow.dag_settings else ()
        self._plan.requested = {str(Path(each).absolute()) for each in asked}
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
