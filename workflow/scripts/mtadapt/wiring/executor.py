"""An executor plug-in for SLURM, which is Snakemake's own but notices lost jobs.

It also submits tiny jobs together.
"""

import os
import shlex
import threading
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import snakemake_executor_plugin_slurm as stock
from snakemake_interface_executor_plugins.executors.base import SubmittedJobInfo

from mtadapt.cluster import slurm
from mtadapt.wiring import shared_submissions
from mtadapt.wiring.enclosing import is_ours

common_settings, ExecutorSettings = stock.common_settings, stock.ExecutorSettings
# Tiny jobs become ready one by one, as the downloads before them end.
SECONDS_TO_GATHER = 2


class Executor(stock.Executor):  # type: ignore[misc]
    """The stock one waits for ever on a job that SLURM has forgotten, or ended unrequeued."""

    # Here, as the thread that polls starts before the executor is initialised.
    _settled: frozenset[str] = frozenset()
    _gone: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        # They would hide jobs from the stock executor's calls of squeue.
        for name in slurm.squeue_defaults():
            del os.environ[name]
        self._gathered: list[Any] = []
        self._gathering = threading.Lock()
        self._shares: dict[Any, list[Any]] = {}
        """By the first job, which stands for all of them while SLURM has them."""
        super().__post_init__()

    def run_jobs(self, jobs: list[Any]) -> None:
        tiny = [] if self.array_jobs else list(filter(shared_submissions.is_tiny, jobs))
        super().run_jobs([job for job in jobs if job not in tiny])
        for job in tiny:
            self.run_job_pre(job)
        with self._gathering:
            if tiny and not self._gathered:
                threading.Timer(SECONDS_TO_GATHER, self._submit_gathered).start()
            self._gathered += tiny

    def cancel(self) -> None:
        with self._gathering:
            self._gathered = []
        super().cancel()

    def _submit_gathered(self) -> None:
        with self._gathering:
            gathered, self._gathered = self._gathered, []
            for share in shared_submissions.shares(gathered):
                self._shares[share[0]] = share
                self.run_job(share[0])

    def format_job_exec(self, job: Any) -> str:
        """A job of several nodes runs in the batch script itself, and calls srun from there.

        Preemption sends SIGTERM to all processes of a step, and an srun among them would answer
        by killing the workers. The trap keeps the job alive while they save.
        """
        if job in self._shares:
            shared_submissions.write_script(self._shares[job])
            return shlex.join(["bash", str(shared_submissions.script_of(self._shares[job]))])
        command: str = super().format_job_exec(job)
        if not is_ours(job) or job.resources.get("nodes", 1) == 1:
            return command
        return "trap : TERM; " + command.replace(self.additional_general_args(), "")

    def report_job_success(self, job_info: Any) -> None:
        for each in self._settle(job_info):
            super().report_job_success(each)

    def report_job_error(self, job_info: Any, msg: str | None = None, **options: Any) -> None:
        is_shared = job_info.job in self._shares
        for each in self._settle(job_info):
            if is_shared and _has_result(each.job):
                super().report_job_success(each)
            else:
                super().report_job_error(each, msg, **options)

    def _settle(self, job_info: Any) -> list[Any]:
        """Note that a SLURM job has ended, and list all the jobs that it held."""
        self._settled |= {job_info.external_jobid}
        share = self._shares.pop(job_info.job, None)
        if not share:
            return [job_info]
        shared_submissions.remove_script(share)
        return [SubmittedJobInfo(job, job_info.external_jobid, job_info.aux) for job in share]

    async def check_active_jobs(self, active_jobs: list[Any]) -> AsyncIterator[Any]:
        # What it yields is no guide: when SLURM does not answer, it drops every job.
        async for _ in super().check_active_jobs(active_jobs):
            pass
        unsettled = [job for job in active_jobs if job.external_jobid not in self._settled]
        live = slurm.live_ids(self.run_uuid) if unsettled else None
        gone_before, self._gone = self._gone, frozenset()
        for job in unsettled:
            is_elsewhere = any(map(job.job.resources.get, ("cluster", "clusters", "slurm_cluster")))
            if live is None or is_elsewhere or job.external_jobid in live:
                yield job
            elif job.external_jobid not in gone_before:
                # It may have ended just now, or be on its way back into the queue.
                self._gone |= {job.external_jobid}
                settings = self.workflow.executor_settings
                self.next_seconds_between_status_checks = settings.init_seconds_before_status_checks
                yield job
            elif all(map(_has_result, self._shares.get(job.job, [job.job]))):
                self.report_job_success(job)
            else:
                cause = "it was preempted, its node failed, or SLURM has forgotten how it ended"
                message = f"SLURM-job '{job.external_jobid}' left no result: {cause}. "
                self.report_job_error(job, message, aux_logs=[str(job.aux["slurm_logfile"])])


def _has_result(job: Any) -> bool:
    """Only of our jobs is it known that an output is written last."""
    return is_ours(job) and all(Path(path).exists() for path in job.output)
