"""Two changes to Snakemake's SLURM plugin: it notices lost jobs, and takes any site's options."""

import os
import re
import shlex
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import snakemake_executor_plugin_slurm as stock

from mtadapt.cluster import slurm
from mtadapt.wiring.dag import is_ours
from mtadapt.wiring.requests import Requests

_submit_command, _gpu_options = stock.get_submit_command, stock.set_gres_string


class WatchfulExecutor(stock.Executor):  # type: ignore[misc]
    """The plugin waits for ever on a job that SLURM has forgotten, or ended without requeueing."""

    # Here, as the thread that polls starts before the executor is initialised.
    _settled: frozenset[str] = frozenset()
    _gone: frozenset[str] = frozenset()

    def report_job_success(self, job_info: Any) -> None:
        self._settled |= {job_info.external_jobid}
        super().report_job_success(job_info)

    def report_job_error(self, job_info: Any, msg: str | None = None, **options: Any) -> None:
        self._settled |= {job_info.external_jobid}
        super().report_job_error(job_info, msg, **options)

    async def check_active_jobs(self, active_jobs: list[Any]) -> AsyncIterator[Any]:
        # What it yields is no guide: when SLURM does not answer, it drops every job.
        async for _ in super().check_active_jobs(active_jobs):
            pass
        unsettled = [job for job in active_jobs if job.external_jobid not in self._settled]
        can_ask = unsettled and not self._submitted_job_clusters
        live = slurm.live_ids(self.run_uuid) if can_ask else None
        gone_before, self._gone = self._gone, frozenset()
        for job in unsettled:
            if live is None or job.external_jobid in live:
                yield job
            elif job.external_jobid not in gone_before:
                # It may have ended just now, or be on its way back into the queue.
                self._gone |= {job.external_jobid}
                settings = self.workflow.executor_settings
                self.next_seconds_between_status_checks = settings.init_seconds_before_status_checks
                yield job
            # Only of our jobs is it known that an output is written last.
            elif is_ours(job.job) and all(Path(path).exists() for path in job.job.output):
                self.report_job_success(job)
            else:
                cause = "it was preempted, its node failed, or SLURM has forgotten how it ended"
                message = f"SLURM-job '{job.external_jobid}' left no result: {cause}. "
                self.report_job_error(job, message, aux_logs=[str(job.aux["slurm_logfile"])])


def adapt_plugin(plugin: Any, requests: Requests) -> None:
    """The plugin refuses a GPU type with a hyphen, and most options that it could set itself."""

    def submit_command(job: Any, *arguments: Any, **options: Any) -> str:
        call: str = _submit_command(job, *arguments, **options)
        if not _is_ours_to_word(job):
            return call
        asked = job.resources.get
        megabytes = 0 if asked("mem_mb_per_cpu") else asked("mem_mb", 0)
        cpus = asked("cpus_per_task") or job.threads
        own = requests.options(asked("gpu", 0), asked("gpu_model"), megabytes, cpus)
        return " ".join([re.sub(r" --mem \d+", "", call), shlex.join(own)])

    # The plugin calls squeue too.
    for name in slurm.squeue_defaults():
        del os.environ[name]
    plugin.executor = WatchfulExecutor
    stock.get_submit_command = submit_command
    stock.set_gres_string = lambda job: "" if _is_ours_to_word(job) else _gpu_options(job)


def _is_ours_to_word(job: Any) -> bool:
    return is_ours(job) and not job.resources.get("gres")
