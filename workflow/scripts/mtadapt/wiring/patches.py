"""All that we change in Snakemake and its SLURM plug-in, as no rule or profile can say it.

pyproject.toml bounds both to the versions that this was tested with.
"""

import fcntl
import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import partial, partialmethod
from itertools import count
from pathlib import Path
from typing import Any

import snakemake.workflow
import snakemake_executor_plugin_slurm as slurm_plugin
from snakemake.dag import DAG
from snakemake.exceptions import SpawnedJobError
from snakemake.executors import local
from snakemake.persistence.file import FilePersistence
from snakemake_executor_plugin_slurm.submit_string import get_submit_command
from snakemake_executor_plugin_slurm.utils import set_gres_string
from snakemake_interface_executor_plugins.registry import ExecutorPluginRegistry

from mtadapt.wiring import executor
from mtadapt.wiring.enclosing import in_module, is_ours
from mtadapt.wiring.requests import Requests
from mtadapt.wiring.step_servers import StepServers, forkable_spec

# To Snakemake, this is one more locked path.
_MARK = "# mtadapt: this lock counts for as long as a process holds the file with flock\n"
_run_in_a_shell = local.Executor.cached_or_run


def start(workflow: Any, requests: Requests | None) -> None:
    """Apply every patch while the Snakefile is read. A job on a node has no `requests`."""
    snakemake.workflow.DAG = _KeyedDag
    # An enclosing workflow's locks are its own business.
    if not in_module(workflow):
        snakemake.workflow.FilePersistence = _CarefulPersistence
    if requests:
        local.Executor.cached_or_run = partialmethod(_run_locally, StepServers())
        # Under the stock plug-in's name, ours serves every profile and `--slurm-*` option.
        registry = ExecutorPluginRegistry()
        del registry.plugins["slurm"]
        registry.register_plugin(slurm_plugin.__name__, executor)
        slurm_plugin.get_submit_command = partial(_submit_command, requests)
        slurm_plugin.set_gres_string = lambda job: "" if _we_word(job) else set_gres_string(job)


class _KeyedDag(DAG):  # type: ignore[misc]
    """A DAG in which keys decide whether our jobs are due, and no time or record does."""

    async def init(self, *arguments: Any, **options: Any) -> None:
        _trust_keys(self.workflow.persistence)
        if self.workflow.executor_plugin and self.workflow.executor_plugin.name == "local":
            # Under this limit, each job that ends adds a timer that then fires every second.
            self.workflow.scheduling_settings.max_jobs_per_timespan = None
        await super().init(*arguments, **options)

    def force(self, output: Path) -> None:
        """Do as `--forcerun` would. Removing a stale link would not rerun the rules after it."""
        self.forcefiles.add(str(output))

    async def update_needrun(self, *arguments: Any, **options: Any) -> None:
        """Snakemake skips a forced job after one that must run, if its inputs are ancient."""
        search, is_unforced = super().bfs, self.forcefiles.isdisjoint
        self.bfs = lambda *origin: (job for job in search(*origin) if is_unforced(job.output))
        try:
            await super().update_needrun(*arguments, **options)
        finally:
            del self.bfs

    async def check_output_mtime(self, job: Any, outputs: Any) -> None:
        """Snakemake fails a job whose input is dated later than its output."""
        if not is_ours(job):
            await super().check_output_mtime(job, outputs)


def _trust_keys(persistence: Any) -> None:
    """Exempt our jobs from Snakemake's checks for half-written and outdated outputs.

    A manifest is written last and at once, and its key covers all that made it. Snakemake's
    options for this would also exempt an enclosing workflow's rules. A job on a node needs it
    too, or it would first redo the finished jobs behind it, under those who read them.
    """
    stock_incomplete = persistence.incomplete

    async def incomplete(job: Any) -> Any:
        return [] if is_ours(job) else await stock_incomplete(job)

    def changes(stock: Callable[..., Any], job: Any, *arguments: Any, **options: Any) -> Any:
        return () if is_ours(job) else stock(job, *arguments, **options)

    persistence.incomplete = incomplete
    for name in ("params_changed", "input_changed", "code_changed", "software_stack_changed"):
        setattr(persistence, name, partial(changes, getattr(persistence, name)))


class _CarefulPersistence(FilePersistence):  # type: ignore[misc]
    """Locks on a working directory, of which a dead run's are dropped and all others stay.

    Snakemake cannot tell a dead run's locks from a live one's. And a run that ends removes the
    whole folder of locks, with those of every other workflow that is running in the directory.
    """

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._folder, self._held = Path(self._lockdir), ExitStack()

    def _read_locks(self) -> Iterator[tuple[str, str]]:
        for kind in ("input", "output"):
            for path in self._folder.glob(f"*.{kind}.lock"):
                with suppress(FileNotFoundError):
                    if not _is_of_a_dead_run(path):
                        yield from ((kind, line.strip()) for line in path.read_text().splitlines())

    def _write_locks(self, lock_type: str, keys: Iterable[str]) -> None:
        self._folder.mkdir(exist_ok=True)
        for path in self._folder.glob(f"*.{lock_type}.lock"):
            with suppress(FileNotFoundError):
                if _is_of_a_dead_run(path):
                    path.unlink()
        for number in count():
            path = self._folder / f"{number}.{lock_type}.lock"
            with suppress(FileExistsError):
                file = self._held.enter_context(path.open("x"))
                break
        self._held.callback(path.unlink, missing_ok=True)
        fcntl.flock(file, fcntl.LOCK_EX)
        file.writelines([_MARK, *(f"{key}\n" for key in keys)])
        file.flush()

    def _delete_locks(self) -> None:
        self._held.close()

    def cleanup_locks(self) -> None:
        """`--unlock` asks for every lock to go."""
        super()._delete_locks()


def _is_of_a_dead_run(path: Path) -> bool:
    with path.open() as file:
        if file.readline() != _MARK:
            return False
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def _run_locally(local_executor: Any, servers: StepServers, job: Any, *arguments: Any) -> None:
    if not forkable_spec(job):
        _run_in_a_shell(local_executor, job, *arguments)
    elif not servers.run(job):
        raise SpawnedJobError


def _submit_command(requests: Requests, job: Any, *arguments: Any, **options: Any) -> str:
    """The plug-in refuses a GPU type with a hyphen, and most options that it could set itself."""
    command: str = get_submit_command(job, *arguments, **options)
    if not _we_word(job):
        return command
    asked = job.resources.get
    megabytes = 0 if asked("mem_mb_per_cpu") else asked("mem_mb", 0)
    cpus = asked("cpus_per_task") or job.threads
    gpus, nodes = asked("gpu", 0), asked("nodes", 1)
    site_options = requests.options(gpus // nodes, asked("gpu_model"), megabytes, cpus, nodes)
    return " ".join([re.sub(r" --mem \d+", "", command), shlex.join(site_options)])


def _we_word(job: Any) -> bool:
    return is_ours(job) and not job.resources.get("gres")
