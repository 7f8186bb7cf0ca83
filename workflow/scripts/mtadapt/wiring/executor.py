"""An executor plug-in for SLURM, which is Snakemake's own but notices lost jobs."""

import os
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import snakemake_executor_plugin_slurm as stock

from mtadapt.cluster import slurm
from mtadapt.wiring.enclosing import is_ours

common_settings, ExecutorSettings = stock.common_settings, stock.ExecutorSettings


class Executor(stock.Executor):  # type: ignore[misc]
    """The stock one waits for ever on a job that SLURM has forgotten, or ended unrequeued."""

    # Here, as the thread that polls starts before the executor is initialised.
    _settled: frozenset[str] = frozenset()
    _gone: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        # They would hide jobs from the stock executor's calls of squeue.
        for name in slurm.squeue_defaults():
            del os.environ[name]
        super().__post_init__()

    def format_job_exec(self, job: Any) -> str:
        """A job of several nodes runs in the batch script itself, and calls srun from there.

        Preemption sends SIGTERM to all processes of a step, and an srun among them would answer
        by killing the workers. The trap keeps the job alive while they save.
        """
        command: str = super().format_job_exec(job)
        if not is_ours(job) or job.resources.get("nodes", 1) == 1:
            return command
        return "trap : TERM; " + command.replace(self.additional_general_args(), "")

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
            # Only of our jobs is it known that an output is written last.
            elif is_ours(job.job) and all(Path(path).exists() for path in job.job.output):
                self.report_job_success(job)
            else:
                cause = "it was preempted, its node failed, or SLURM has forgotten how it ended"
                message = f"SLURM-job '{job.external_jobid}' left no result: {cause}. "
                self.report_job_error(job, message, aux_logs=[str(job.aux["slurm_logfile"])])
