"""Following Snakemake's events, and saying the little that a person needs to hear."""

import logging
import signal
import time
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.live import Live
from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from mtadapt.console import view
from mtadapt.console.view import RunState, StartedJob
from mtadapt.stages.models import TrainSpec
from mtadapt.store.artefacts import Artefact
from mtadapt.store.jobs import last_error, warnings_in, was_reused

MOST_WARNINGS = 10
# Snakemake's last words on a failure, which add nothing to the failure's own.
_AFTERWORDS = ("WorkflowError", "RuleException", "CalledProcessError", "SpawnedJobError")


class Follower(LogHandlerBase):  # type: ignore[misc]
    """Turns Snakemake's log records into the live view, and into the few lines that stay."""

    writes_to_stream = has_filter = has_formatter = True
    writes_to_file = needs_rulegraph = False
    found_jobs = False
    """Whether any were due. Snakemake makes the follower, so the command cannot ask that one."""

    def __post_init__(self) -> None:
        self._state, self._is_dry_run = RunState(), self.common_settings.dryrun
        self._console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        self._live: Live | None = None
        self._warnings: set[str] = set()
        self._failures, self._has_ended, self._has_dag = 0, False, False
        self._is_interrupted = False
        signal.signal(signal.SIGINT, self._interrupt)

    def emit(self, record: Any) -> None:
        event, state = getattr(record, "event", None), self._state
        if self._is_interrupted:
            # The jobs get the signal too, and that is no failure.
            return
        if event == LogEvent.RUN_INFO:
            self._begin(record.stats)
        elif event == LogEvent.JOB_INFO and not self._is_dry_run:
            state.running[record.jobid] = _started(record)
        elif event == LogEvent.JOB_FINISHED and record.job_id in state.running:
            self._finish(state.running.pop(record.job_id))
        elif event == LogEvent.JOB_ERROR:
            started = state.running.pop(record.jobid, None)
            self._fail(started or _started(record), record)
        elif event == LogEvent.ERROR:
            # While jobs run, each failure comes again as an event of its job.
            is_of_a_job = self._has_dag and (state.running or self._failures)
            if not (is_of_a_job and record.exception in _AFTERWORDS):
                self._failures += 1
                self._say(record.getMessage(), "red")
        elif not event and record.levelno >= logging.WARNING and not self._failures:
            self._say(record.getMessage(), "yellow")

    def close(self) -> None:
        super().close()
        if self._has_ended:
            return
        self._has_ended, state = True, self._state
        if self._live:
            self._live.stop()
        if self._is_dry_run and state.due:
            self._say("Due: " + ", ".join(f"{rule} {count}" for rule, count in state.due.items()))
        elif state.due:
            due, elapsed = sum(state.due.values()), view.clock(time.monotonic() - state.started)
            self._say(f"{state.jobs_done():,} of {due:,} jobs done in {elapsed}.")
        if self._is_interrupted:
            self._say("Stopped. The same command goes on from here.")
        if len(self._warnings) > MOST_WARNINGS:
            self._say(f"{len(self._warnings) - MOST_WARNINGS} more warnings are in the jobs' logs.")

    def _interrupt(self, *_: object) -> None:
        self._is_interrupted = True
        raise KeyboardInterrupt

    def _begin(self, counts: dict[str, int]) -> None:
        self._has_dag = True
        self._state.due = {
            rule: n for rule, n in counts.items() if rule not in ("total", "all", "link")
        }
        Follower.found_jobs = bool(self._state.due)
        if self._console.is_terminal and not self._is_dry_run and not self._live:
            self._live = Live(
                console=self._console,
                get_renderable=lambda: view.live(self._state, self._console.size),
                refresh_per_second=1,
                transient=True,
            )
            self._live.start()

    def _finish(self, job: StartedJob) -> None:
        self._state.done[job.rule] += 1
        if job.artefact and job.artefact.folder.parent.name == TrainSpec.stage.name:
            if job.log and was_reused(job.log):
                self._say(f"kept {job.name}: its settings and text have not changed")
            else:
                self._say(view.trained(job.name, job.artefact.result()))
        for warning in warnings_in(job.log) if job.log else ():
            if warning not in self._warnings and len(self._warnings) < MOST_WARNINGS:
                self._say(f"warning: {job.rule} {job.name}: {warning}", "yellow")
            self._warnings.add(warning)

    def _fail(self, job: StartedJob, record: Any) -> None:
        self._failures += 1
        plain = job.log and last_error(job.log)
        cause = plain.partition("] error: ")[2] if plain else record.rule_msg or _last_line(job.log)
        self._say(f"error: {job.rule} {job.name} failed: {cause}", "red")
        if job.log:
            self._say(f"  Its log is {job.log}")

    def _say(self, message: str, style: str | None = None) -> None:
        self._console.print(message.strip("\n"), style=style)


def _started(record: Any) -> StartedJob:
    output, log = (next(map(Path, files), None) for files in (record.output, record.log))
    is_stored = output and output.parent.parent.parent.name == "store"
    return StartedJob(
        record.rule_name, Artefact(output.parent) if output and is_stored else None, log
    )


def _last_line(log: Path | None) -> str:
    if not log or not log.exists():
        return "it ended before it began its log. The lines above, or SLURM's output, say why."
    text = log.read_text("utf-8", "replace").rstrip()
    return text.rpartition("\n")[2] or "it was killed, perhaps for want of memory."
